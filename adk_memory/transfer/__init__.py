"""Moving memories between stores, keys and files."""
