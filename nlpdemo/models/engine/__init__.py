"""What runs a Transformer: ONNX Runtime with 8-bit weights where it can, and otherwise torch."""
