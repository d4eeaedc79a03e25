"""Keeps every test away from the developer's own settings, key and cloud credentials."""

import os

import pytest
from hypothesis import settings

os.environ["NO_GCE_CHECK"] = "true"
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated_settings(monkeypatch, tmp_path_factory):
    for name in [
        "ADK_MEMORY_URI",
        "ADK_MEMORY_PRIVACY",
        "ADK_MEMORY_EMBEDDER",
        "ADK_MEMORY_POLICY",
        "ADK_MEMORY_AUDIT",
        "ADK_MEMORY_OLD_KEY",
        "ADK_MEMORY_MCP_TOKEN",
        "ADK_MEMORY_MCP_SECRET",
        "GOOGLE_CLOUD_AGENT_ENGINE_ID",
    ]:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.delenv("MEMORY_BACKEND_MANIFEST", raising=False)
    monkeypatch.setenv("ADK_MEMORY_KEY", "a-key-for-tests-only-0123456789abcdef")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.getbasetemp() / "config"))
