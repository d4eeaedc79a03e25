"""The parts of ADK that reach a model past `before_model_callback`. A test fails when ADK gains another."""

from google.adk.agents.invocation_context import InvocationContext

from adk_memory.errors import ConfigurationError

REFUSED = {
    "agents._managed_agent": "Use an LlmAgent.",
    "agents.langgraph_agent": "Use an LlmAgent.",
    "labs.antigravity": "Use an LlmAgent.",
    "labs.classifiers": "Route with an LlmAgent.",
    "a2a.agent._remote_a2a_agent": "Use FilteredRemoteA2aAgent.",
    "tools.model_consult": "Consult an LlmAgent through an AgentTool.",
    "tools.environment_simulation": "Simulate with the shield off.",
}
"""What to do instead, by module."""


def refuse_run(invocation: InvocationContext) -> None:
    if invocation.run_config and invocation.run_config.support_cfc:
        raise ConfigurationError("The shield cannot cover support_cfc=True, with which ADK makes a live run.")
    if invocation.live_request_queue is not None:
        raise ConfigurationError("The shield cannot cover a live run, whose audio goes straight to the model.")
    refuse(*invocation.plugin_manager.plugins)


def refuse(*parts: object) -> None:
    """Of agents, nodes, tools, plugins and callbacks. A subclass counts too, unless it is one of ours."""
    for part in parts:
        for kind in [part, *type(part).__mro__]:
            if (module := getattr(kind, "__module__", None) or "").startswith("adk_memory."):
                break
            if advice := next((v for k, v in REFUSED.items() if module.startswith(f"google.adk.{k}")), None):
                name = getattr(kind, "__name__", type(part).__name__)
                raise ConfigurationError(f"{name} would send the user's words round the shield. {advice}")
