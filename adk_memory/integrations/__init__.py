"""Other frameworks and back ends."""
