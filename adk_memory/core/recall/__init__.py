"""What a model is sent before it answers: the profile, and the exchanges that bear on the conversation."""
