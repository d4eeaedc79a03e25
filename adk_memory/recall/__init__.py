"""What a model is sent: the profile, the ranking and the block."""
