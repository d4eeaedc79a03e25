import importlib
import sys
from pathlib import Path

import pytest

from adk_memory.testing.model import ScriptedModel

AGENTS = Path(__file__).parents[2] / "agents"


@pytest.fixture
async def load(monkeypatch, tmp_path):
    """Imports an example afresh, in an empty folder. Keyword arguments give its agents scripts, by name."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(AGENTS)
    apps = []

    def load(name, **scripts):
        app = importlib.import_module(name).agent.app
        for module in [module for module in sys.modules if module.split(".")[0] == name]:
            del sys.modules[module]
        for agent, script in scripts.items():
            app.root_agent.find_agent(agent).model = ScriptedModel(script=list(script))
        apps.append(app)
        return app

    yield load
    for app in apps:
        await app.plugins[0].config.memory.close()
        if remote := app.root_agent.find_agent("pharmacist"):
            await remote.cleanup()
