"""Hub checkpoints as ONNX Runtime encoders."""
