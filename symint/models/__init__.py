"""Token schemes, networks, search, the ONNX runtime and model folders."""
