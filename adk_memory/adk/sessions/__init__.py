"""Layer 2: ADK's sessions, redacted at rest."""
