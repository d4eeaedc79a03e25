"""An embedder and a vector store."""
