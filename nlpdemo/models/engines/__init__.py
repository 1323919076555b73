"""What runs a Transformer: ONNX Runtime where it can, and otherwise torch. Both use float32."""
