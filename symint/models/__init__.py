"""What the networks say: token schemes, sketches, networks, decoding, the ONNX runtime and model folders."""
