"""The store protocols, and one file a back end."""
