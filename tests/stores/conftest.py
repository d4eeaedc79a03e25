"""A fresh, empty place in each store, for each test."""

import os
import uuid

import pytest

from tests.stores.fake_pinecone import KEY, FakePinecone


def endpoint(name):
    return os.environ.get(f"ADK_MEMORY_TEST_{name.upper()}")


@pytest.fixture
def need_server():
    def unavailable(why):
        (pytest.fail if os.environ.get("CI", "").lower() in ("true", "1") else pytest.skip)(why)

    return unavailable


@pytest.fixture
def new_uri(request, tmp_path, monkeypatch, need_server):
    """Gives the URI of an empty collection in the named store."""

    def new_uri(name):
        if name == "in_memory":
            return "memory://"
        if uri := endpoint(name):
            return f"{uri}{'&' if '?' in uri else '?'}collection=test_{uuid.uuid4().hex}"
        if name == "pinecone":
            monkeypatch.setenv("PINECONE_CONTROLLER_HOST", f"http://{request.getfixturevalue('pinecone').address}")
            return f"pinecone://:{KEY}@memories?collection=test"
        if name in ("pgvector", "redis", "chroma"):
            need_server(
                f"No {name} server: run scripts/servers install and then scripts/test, "
                f"or set ADK_MEMORY_TEST_{name.upper()}."
            )
        return f"{name.removesuffix('_embedded')}:///{tmp_path}/{uuid.uuid4().hex}"

    return new_uri


@pytest.fixture
def pinecone():
    with FakePinecone() as fake:
        yield fake
