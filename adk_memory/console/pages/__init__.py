"""The routes, a file for each job."""
