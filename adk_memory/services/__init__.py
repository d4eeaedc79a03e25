"""The back ends, each as an ADK memory service."""
