"""Aids for your own tests: a scripted chat model, and the contracts that every store and service must meet."""

import lazy_loader

# The contracts need pytest and the model needs ADK, so none loads until it is asked for.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
