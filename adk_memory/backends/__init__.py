"""The places that keep memories. Each is handed only what has been redacted."""
