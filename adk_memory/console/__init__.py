"""A local web page on a store: what is held on a person, what is recalled and removed, and acting on a request."""
