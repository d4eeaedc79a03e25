import subprocess
import sys

from google.adk.events import Event, EventActions

import adk_memory
from adk_memory.events import active_events
from tests.support.adk import make_session

HEAVY = {"google", "litellm", "presidio_analyzer", "spacy", "onnxruntime", "numpy", "torch"}


def test_every_public_name_loads():
    assert all(getattr(adk_memory, name) for name in adk_memory.__all__)
    assert "create_memory_service" in dir(adk_memory)


def test_importing_the_package_and_its_command_loads_nothing_heavy():
    code = "import sys; before = set(sys.modules); import adk_memory.cli; print(*set(sys.modules) - before)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "adk_memory" in loaded
    assert HEAVY.isdisjoint(name.partition(".")[0] for name in loaded)


def test_adks_private_rewind_logic_is_still_what_we_rely_on():
    events = make_session("kept", "undone", "undone too").events
    rewind = Event(author="user", actions=EventActions(rewind_before_invocation_id="i1"))
    assert active_events([*events, rewind]) == events[:1]
