"""What the memory tools do and say, in any framework."""
