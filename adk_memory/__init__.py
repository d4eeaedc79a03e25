"""Memory for Google ADK agents that removes identifiers before anything is stored or sent."""

import lazy_loader

# ADK, Presidio and litellm take seconds to import, so each name in __init__.pyi loads on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
