"""Layer 4: what may cross to a remote agent."""

import lazy_loader

# The A2A client takes seconds to import, and prepare_a2a_context does not need it.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
