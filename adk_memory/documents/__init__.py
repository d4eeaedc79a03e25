"""Text, HTML and PDF files as text, for a knowledge base and for what a user attaches."""
