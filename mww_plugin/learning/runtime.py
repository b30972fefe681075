"""Running a saved network."""

from tempfile import TemporaryDirectory
from typing import Any


def onnx_session(content: bytes) -> Any:
    """On one thread, which is as fast for networks this small."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    # A network may name other files as its weights. They are outside its hash, so none must be found.
    with TemporaryDirectory() as empty:
        options.add_session_config_entry("session.model_external_initializers_file_folder_path", empty)
        return onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])
