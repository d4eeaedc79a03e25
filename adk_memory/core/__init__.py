"""Long-term memory itself, with no knowledge of ADK."""
