"""Running a saved network."""

from typing import Any


def onnx_session(content: bytes) -> Any:
    """On one thread, which is as fast for networks this small."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    return onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])
