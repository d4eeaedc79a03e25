"""A person's request to be sent, or to have erased, all that is held on them in memory, sessions and files."""
