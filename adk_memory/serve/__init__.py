"""Memory for those who are no ADK agent: an MCP server, and a console for people."""
