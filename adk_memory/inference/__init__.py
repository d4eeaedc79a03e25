"""Hub checkpoints as ONNX Runtime encoders."""

from adk_memory.inference.encoder import Encoder, TokenLogits, load_encoder

__all__ = ["Encoder", "TokenLogits", "load_encoder"]
