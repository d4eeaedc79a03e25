"""Finding identifiers."""
