from .agent import FilteredRemoteA2aAgent as FilteredRemoteA2aAgent
from .context import A2AContext as A2AContext
from .context import prepare_a2a_context as prepare_a2a_context
