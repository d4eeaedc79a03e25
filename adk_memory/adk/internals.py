"""All that this package needs of ADK that ADK keeps private. tests/adk/test_internals.py fails if it changes.

ADK tells a plugin nothing of its Runner, and has no hook before a session or a file is stored. So importing this wraps
four methods of `Runner`, and the one that runs a workflow's node. They do nothing where there is no `RunnerPlugin`.
"""

import copy
import sys
from collections.abc import Awaitable, Callable, Collection
from contextlib import AbstractAsyncContextManager, suppress
from contextvars import ContextVar
from functools import partial, wraps
from pathlib import Path
from typing import Any, Self, TypeVar

from google.adk.agents import LlmAgent
from google.adk.agents.callback_context import CallbackContext
from google.adk.agents.invocation_context import InvocationContext
from google.adk.agents.readonly_context import ReadonlyContext
from google.adk.artifacts import BaseArtifactService, FileArtifactService, InMemoryArtifactService
from google.adk.cli.utils.local_storage import PerAgentDatabaseSessionService, PerAgentFileArtifactService
from google.adk.flows.llm_flows import contents
from google.adk.models.llm_request import LlmRequest, _is_transient_user_content
from google.adk.plugins.base_plugin import BasePlugin
from google.adk.runners import Runner
from google.adk.sessions import BaseSessionService, BufferedSessionService, InMemorySessionService
from google.adk.sessions.sqlite_session_service import SqliteSessionService
from google.adk.telemetry.context import ContentCapturingMode, TelemetryConfig
from google.adk.tools._forwarding_artifact_service import ForwardingArtifactService
from google.adk.workflow import BaseNode
from google.genai import types

Service = TypeVar("Service")

_SESSION_CALLS = (*BaseSessionService.__abstractmethods__, "get_user_state", "append_event", "append_events")
_ARTIFACT_CALLS = (*BaseArtifactService.__abstractmethods__, "get_signed_url", "get_authenticated_url")
_DIVERSION = "_adk_memory_diversion"
_is_settled: ContextVar[bool] = ContextVar("is_settled", default=False)


def is_for_this_call(request: LlmRequest, content: types.Content) -> bool:
    """Whether the content is an instruction or retrieved context, and so no part of the conversation."""
    return _is_transient_user_content(request, content)


def in_place_of(request: LlmRequest, old: types.Content, new: types.Content) -> types.Content:
    """The new content, which is for this call alone if the old one was."""
    if new is not old and is_for_this_call(request, old):
        request._transient_user_contents.append(new)
    return new


async def add_chained_turns(invocation: InvocationContext, request: LlmRequest) -> None:
    """Puts back the turns that ADK has left out because the provider holds them."""
    whole, latest = LlmRequest(), LlmRequest(previous_interaction_id=request.previous_interaction_id)
    for each in (whole, latest):
        await anext(contents.request_processor.run_async(invocation, each), None)
    start = static_prefix_length(request)
    request.contents[start:start] = whole.contents[: len(whole.contents) - len(latest.contents)]


def static_prefix_length(request: LlmRequest) -> int:
    """How many leading contents belong to the agent's `static_instruction`."""
    return request._static_instruction_prefix_end_index or 0


def is_inside_agent_tool(invocation: InvocationContext) -> bool:
    """`AgentTool` runs its agent in a throwaway session, whose "user" is the calling model."""
    return isinstance(invocation.artifact_service, ForwardingArtifactService)


def outermost(context: ReadonlyContext) -> ReadonlyContext:
    """The context in the user's own conversation, from which any `AgentTool` was called."""
    while isinstance(files := context._invocation_context.artifact_service, ForwardingArtifactService):
        context = files.tool_context
    return context


def has_called_a_model(invocation: InvocationContext) -> bool:
    """Counted after every `before_model_callback` has let the request pass. Live runs are not counted."""
    return invocation._invocation_cost_manager._number_of_llm_calls > 0


def keep_text_out_of_telemetry(invocation: InvocationContext) -> None:
    """In the place of the environment's settings too, which a variable can put ahead of a run's own."""
    if config := invocation.run_config:
        quiet = (config.telemetry or TelemetryConfig()).model_copy(update={"capture_message_content": None})
        quiet._env_add_content_to_legacy_spans = False
        quiet._env_content_capturing_mode = ContentCapturingMode.NO_CONTENT
        invocation.run_config = config.model_copy(update={"telemetry": quiet})


def behind_buffers(service: BaseSessionService) -> BaseSessionService:
    return behind_buffers(service._delegate) if isinstance(service, BufferedSessionService) else service


async def unwrapped(service: BaseSessionService, app_name: str, user_id: str) -> BaseSessionService:
    """The service behind ADK's own wrappers."""
    if isinstance(service, BufferedSessionService):
        await service.list_sessions(app_name=app_name, user_id=user_id)  # It waits for the user's queued writes.
        service = behind_buffers(service)
    return await service._get_service(app_name) if isinstance(service, PerAgentDatabaseSessionService) else service


def connection_to(service: SqliteSessionService) -> AbstractAsyncContextManager[Any]:
    return service._get_db_connection()


def shared_engine(service: BaseSessionService, app_name: str) -> str | None:
    """The id of a Vertex AI engine that keeps this app's sessions with any other's, and ignores their names."""
    engine = getattr(behind_buffers(service), "_agent_engine_id", None)
    return None if engine == app_name.rpartition("/")[2] else engine


async def folders_of(service: PerAgentFileArtifactService, app_name: str) -> list[BaseArtifactService]:
    """`adk web` keeps one for each agent, and may still have an older one for all of them."""
    return list(filter(None, [await service._get_service(app_name), await service._get_legacy_service()]))


def home_in(service: FileArtifactService, app_name: str, user_id: str) -> Path:
    return service._base_root(app_name, user_id)


class Diversion:
    """Sends the calls on one session or artifact service through another, for some apps.

    The object stays the one that the app holds, so the app's own calls are diverted too. A copy of it is not.
    """

    def __init__(self, service: Any, calls: Collection[str]) -> None:
        self.by_app: dict[str, Callable[[], Awaitable[Any]]] = {}
        """Each gives the service that answers for an app."""
        self.load_app: Callable[[str], Awaitable[object]] | None = None
        kind, attributes = type(service), vars(service)
        patched = {name: attributes[name] for name in calls if name in attributes}

        def original(name: str) -> property:
            return property(lambda bare: patched.get(name) or partial(getattr(kind, name), bare))

        self.bare = copy.copy(service)
        """The service as it was. The two share their attributes."""
        object.__setattr__(self.bare, "__class__", type(kind.__name__, (kind,), {n: original(n) for n in calls}))
        object.__setattr__(self.bare, "__dict__", attributes)
        attributes.update({name: _Diverted(self, service, name) for name in calls}, **{_DIVERSION: self})

    def __reduce__(self) -> tuple[type[None], tuple[()]]:
        return type(None), ()

    @classmethod
    def of(cls, service: object) -> Self | None:
        return getattr(service, "__dict__", {}).get(_DIVERSION)

    @classmethod
    def start(cls, service: object) -> Self | None:
        """None for a service that stores nothing. Its type is asked, as a mock answers to `isinstance`."""
        if (kind := type(service)) in (InMemorySessionService, InMemoryArtifactService, ForwardingArtifactService):
            return None
        if not issubclass(kind, BaseSessionService | BaseArtifactService):
            return None
        calls = _SESSION_CALLS if issubclass(kind, BaseSessionService) else _ARTIFACT_CALLS
        return cls.of(service) or cls(service, [name for name in calls if hasattr(kind, name)])

    async def service_for(self, app_name: str) -> Any:
        if self.load_app and app_name not in self.by_app:
            with suppress(Exception):  # An app that cannot be loaded says so when it is run.
                await self.load_app(app_name)
        return await opener() if (opener := self.by_app.get(app_name)) else self.bare


def undiverted(service: Service) -> Service:
    return diversion.bare if (diversion := Diversion.of(service)) else service


class _Diverted:
    def __init__(self, diversion: Diversion, service: object, name: str) -> None:
        self._diversion, self._service, self._name = diversion, service, name

    def __reduce__(self) -> tuple[Any, ...]:
        return partial, (getattr(type(self._service), self._name), self._service)

    async def __call__(self, *args: Any, **options: Any) -> Any:
        session = args[0] if args else options.get("session")
        service = await self._diversion.service_for(session.app_name if session else options["app_name"])
        return await getattr(service, self._name)(*args, **options)


class RunnerPlugin(BasePlugin):
    """A plugin that meets its Runner before anything is stored, and closes in its own time."""

    def _join(self, runner: Runner) -> None:
        """As the Runner is built, and before each run, since its services and plugins can be replaced."""

    async def _check(self, runner: Runner) -> None:
        """Before a run reads or creates its session."""

    async def _rewound(self, invocation: InvocationContext) -> None:
        """After a rewind, with a context that holds the session and is never run."""

    def _follow(self, runner: Runner, caller: InvocationContext) -> None:
        """As an `AgentTool` builds a Runner that leaves the plugins out."""

    def _admit(self, node: BaseNode) -> None:
        """Before a node of a workflow runs."""

    async def _last(self, context: CallbackContext, request: LlmRequest) -> None:
        """After every other `before_model_callback`, once `go_last` has asked for it."""

    async def _settle(self) -> None:
        """Ahead of the few seconds that ADK gives a plugin to close."""

    async def close(self) -> None:
        """Waits for the saves that are under way, and tries again those that failed."""
        if not _is_settled.get():
            await self._settle()


def _ours(runner: Runner | InvocationContext) -> list[RunnerPlugin]:
    return [plugin for plugin in runner.plugin_manager.plugins if isinstance(plugin, RunnerPlugin)]


async def go_last(context: CallbackContext, request: LlmRequest) -> None:
    """The agent's own callbacks follow every plugin, and may add to the request."""
    if not isinstance(agent := context.get_invocation_context().agent, LlmAgent):
        await adk_memory_last(context, request)
    elif (own := agent.canonical_before_model_callbacks)[-1:] != [adk_memory_last]:
        agent.before_model_callback = [*(each for each in own if each is not adk_memory_last), adk_memory_last]


async def adk_memory_last(callback_context: CallbackContext, llm_request: LlmRequest) -> None:
    for plugin in _ours(callback_context.get_invocation_context()):
        await plugin._last(callback_context, llm_request)


def _wrap_runner() -> None:
    build, load, rewind, close = Runner.__init__, Runner._get_or_create_session, Runner.rewind_async, Runner.close

    @wraps(build)
    def built(runner: Runner, *args: Any, **options: Any) -> None:
        build(runner, *args, **options)
        for plugin in _ours(runner):
            # For calls with no session id, Agent Engine's AdkApp builds a second Runner, on a throwaway memory.
            services = getattr(sys._getframe(1).f_locals.get("self"), "_tmpl_attrs", {})
            if runner.memory_service is services.get("in_memory_memory_service"):
                runner.memory_service = services.get("memory_service")
            plugin._join(runner)
        if isinstance(files := runner.artifact_service, ForwardingArtifactService) and not _ours(runner):
            for plugin in _ours(caller := files.tool_context.get_invocation_context()):
                plugin._follow(runner, caller)

    @wraps(load)
    async def loaded(runner: Runner, **options: Any) -> Any:
        for plugin in _ours(runner):
            plugin._join(runner)
            await plugin._check(runner)
        return await load(runner, **options)

    @wraps(rewind)
    async def rewound(runner: Runner, *, user_id: str, session_id: str, **options: Any) -> None:
        await rewind(runner, user_id=user_id, session_id=session_id, **options)
        for plugin in _ours(runner):
            session = await load(runner, user_id=user_id, session_id=session_id)
            await plugin._rewound(runner._new_invocation_context(session))

    @wraps(close)
    async def closed(runner: Runner) -> None:
        token = _is_settled.set(True)
        try:
            for plugin in [] if runner.plugin_manager._skip_closing_plugins else _ours(runner):
                await plugin._settle()
        finally:
            try:
                await close(runner)
            finally:
                _is_settled.reset(token)

    for wrapper in (built, loaded, rewound, closed):
        setattr(Runner, wrapper.__name__, wrapper)


def _wrap_nodes() -> None:
    run = BaseNode.run

    @wraps(run)
    def admitted(node: BaseNode, *, ctx: CallbackContext, **options: Any) -> Any:
        for plugin in _ours(ctx.get_invocation_context()):
            plugin._admit(node)
        return run(node, ctx=ctx, **options)

    setattr(BaseNode, run.__name__, admitted)


def load_apps_early() -> None:
    """ADK's server builds a Runner for the first message, but reads and writes sessions and files before that."""

    def loading(name: str) -> property:
        def get(server: Any) -> Any:
            if diversion := Diversion.start(service := vars(server)[name]):
                diversion.load_app = server.get_runner_async
            return service

        return property(get, lambda server, service: vars(server).update({name: service}))

    if module := sys.modules.get("google.adk.cli.api_server"):
        for name in ("session_service", "artifact_service"):
            setattr(module.ApiServer, name, loading(name))


_wrap_runner()
_wrap_nodes()
