"""Other frameworks, and the manifest by which a deployment chooses the back end."""
