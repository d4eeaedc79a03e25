"""What hooks into an ADK Runner: the plugin, callbacks, tools and sessions."""
