"""Presidio recognizers, one kind of identifier a file. They read a text in its plain spelling (see `views`)."""
