"""mem0's hosted service."""
