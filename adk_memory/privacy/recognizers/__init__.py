"""One kind of identifier a file. Each `find` reads a text in its plain spelling (see `views`)."""
