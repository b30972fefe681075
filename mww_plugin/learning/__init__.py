"""The neural networks. Only training imports TensorFlow; prediction runs on onnxruntime."""
