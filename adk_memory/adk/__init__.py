"""Where the package meets ADK: services, plugin, callbacks and tools."""
