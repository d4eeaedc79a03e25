"""Memory for MCP clients."""
