"""Pseudonymizes all that goes to the model, and restores all that comes back."""
