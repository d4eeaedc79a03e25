import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from google.adk.events import Event, EventActions
from google.adk.events._rewind_events import get_active_events
from hypothesis import given
from hypothesis import strategies as st

import adk_memory
from adk_memory.turns import active_events

SOURCE = Path(adk_memory.__file__).parent
HEAVY = {"google", "litellm", "presidio_analyzer", "spacy", "onnxruntime", "numpy", "torch"}


def test_every_public_name_loads():
    assert all(getattr(adk_memory, name) for name in adk_memory.__all__)
    assert "create_memory_service" in dir(adk_memory)


def test_no_two_classes_share_a_name():
    names = Counter(
        name for path in SOURCE.rglob("*.py") for name in re.findall(r"^class (\w+)", path.read_text(), re.M)
    )
    assert [name for name, count in names.items() if count > 1] == []


def test_nothing_goes_round_the_layer_that_holds_the_guarantees():
    reaching = {
        p.relative_to(SOURCE).parts[0] for p in SOURCE.rglob("*.py") if re.search(r"\w\.back_end\.", p.read_text())
    }
    assert reaching == {"longterm", "facts", "transfer"}


def test_importing_the_package_and_its_command_loads_nothing_heavy():
    code = "import sys; before = set(sys.modules); import adk_memory.cli; print(*set(sys.modules) - before)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "adk_memory" in loaded
    assert HEAVY.isdisjoint(name.partition(".")[0] for name in loaded)


@given(st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from([None, None, *"abcdz"])), max_size=12))
def test_rewinds_undo_what_they_undo_in_adk(steps):
    events = [
        Event(author="user", invocation_id=invocation, actions=EventActions(rewind_before_invocation_id=target))
        for invocation, target in steps
    ]
    assert active_events(events) == get_active_events(events)
