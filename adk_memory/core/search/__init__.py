"""Finding and ranking a user's memories."""
