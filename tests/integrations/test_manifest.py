import json
import traceback
from pathlib import Path

import pytest

from adk_memory.errors import ConfigurationError
from adk_memory.integrations.manifest import read_manifest
from adk_memory.settings import DEFAULT_URI
from adk_memory.stores.address import Address

AS_DATA = {
    "schema_version": "v1",
    "backend_type": "lancedb",
    "config": {
        "dbPath": "données/memory",
        "embedding": {"provider": "openai", "model": "text-embedding-3-small"},
        "storageOptions": {"topK": 5},
    },
}
AS_YAML = """\
# Where memories live.
backend_type: lancedb
config:
  dbPath: données/memory
  embedding:
    provider: openai
    model: text-embedding-3-small
  storageOptions: {topK: 5}
"""
EXPECTED = ("lancedb:///donn%C3%A9es/memory", "litellm:openai/text-embedding-3-small", 5)
FORMS = {"json": json.dumps(AS_DATA), "tabs": json.dumps(AS_DATA, indent="\t", ensure_ascii=False), "yaml": AS_YAML}


def settings(manifest):
    back_end = read_manifest(manifest)
    return back_end.uri, back_end.embedder, back_end.top_k


def lancedb(**config):
    return json.dumps({"backend_type": "lancedb", "config": config})


@pytest.mark.parametrize("form", FORMS)
def test_inline(form):
    assert settings(FORMS[form]) == EXPECTED


def test_inline_yaml_may_be_indented_as_a_whole():
    assert settings("\n  schema_version: v1\n  backend_type: mem0\n")[0] == "mem0://"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", FORMS)
def test_a_file_of_any_name_as_windows_saves_it(tmp_path, form, encoding):
    path = tmp_path / "memory: prod"
    path.write_text(FORMS[form], encoding=encoding, newline="\r\n")

    assert settings(str(path)) == EXPECTED


@pytest.mark.parametrize(
    ("manifest", "expected"),
    [
        ("backend_type: openclaw_default", (DEFAULT_URI, None, None)),
        ('{"backend_type": "openclaw_default", "config": {}}', (DEFAULT_URI, None, None)),
        ("{backend_type: mem0, config: {mem0_instance_id: abc, mem0_region: north}}", ("mem0://", None, None)),
        ("{backend_type: ' LanceDB ', config: {storageOptions: {topK: 5.0}}}", ("lancedb:///.adk/lancedb", None, 5)),
        ("backend_type: lancedb", ("lancedb:///.adk/lancedb", None, None)),
        (lancedb(dbPath="/data", storageOptions={"topK": "3"}), ("lancedb:////data", None, 3)),
    ],
)
def test_each_back_end(manifest, expected):
    assert settings(manifest) == expected


@pytest.mark.parametrize(
    ("embedding", "expected"),
    [
        ({"provider": "local"}, None),
        ({"provider": "local", "model": "intfloat/e5-small-v2"}, "intfloat/e5-small-v2"),
        ({"provider": "OpenAI", "model": "openai/small"}, "litellm:openai/small"),
    ],
)
def test_embedders(embedding, expected):
    assert read_manifest(lancedb(embedding=embedding)).embedder == expected


@pytest.mark.parametrize("path", ["a b/100%25?x=1#y", "~/memory", "/srv/me@host"])
def test_a_path_stays_a_path(path):
    assert Address.parse(read_manifest(lancedb(dbPath=path)).uri).path == Path(path).expanduser().absolute()


@pytest.mark.parametrize(
    ("manifest", "problem"),
    [
        ("{}", "backend_type is missing"),
        ("backend_type: lance", "backend_type must be 'openclaw_default', 'lancedb' or 'mem0'"),
        ("backend_type: [lancedb, mem0]", "backend_type must be one line of text"),
        ("backend_type: lancedb\nbackend_type: mem0", "backend_type is given twice"),
        ('{"backend_type": "lancedb", "backend_type": "mem0"}', "backend_type is given twice"),
        ("backend_type: lancedb\n---\nbackend_type: mem0", "not one valid JSON or YAML document (line 2"),
        ('[{"backend_type": "mem0"}]', "must be a mapping"),
        ("{schema_version: v2, backend_type: mem0}", "schema_version must be 'v1'"),
        ("{backend: mem0, token: hunter2}", "unknown keys: backend, token"),
        ("{backend_type: mem0, config: {dbPath: x}}", "config has unknown keys: dbPath"),
        ("{backend_type: mem0, apiKey:hunter2}", "unknown keys: apiKey..."),
        ("{backend_type: openclaw_default, config: {dbPath: x}}", "dbPath. Known there: none"),
        (lancedb(embedding={"apiKey": "hunter2"}), "embedding has unknown keys: apiKey. Known there: provider, model"),
        (lancedb(storageOptions={"top_k": 3}), "storageOptions has unknown keys: top_k"),
        (lancedb(embedding="hunter2"), "config.embedding must be a mapping"),
        (lancedb(embedding={"model": "small"}), "config.embedding.provider is missing"),
        (lancedb(embedding={"provider": "openai"}), "config.embedding.model is missing"),
        (lancedb(embedding={"provider": "local", "model": "litellm:small"}), "names a hosted model"),
        (lancedb(dbPath="s3://me:hunter2@bucket"), "config.dbPath must be a folder"),
        (lancedb(dbPath="${DATA}/memory"), "variables are not expanded"),
        *((lancedb(dbPath=path), "config.dbPath must be one line of text") for path in ["", 7, "a\0b"]),
        *((lancedb(storageOptions={"topK": k}), "topK must be") for k in [0, -1, 2.5, True, "many"]),
        ('{"backend_type": "mem0", "token": "hunter2', "not one valid JSON or YAML document (line 1"),
        ("backend_type: !!python/name:os.getcwd", "not one valid JSON or YAML document"),
        ("backend_type: 2030-02-31", "not one valid JSON or YAML document"),
        pytest.param("[" * 5000, "not one valid JSON or YAML document", id="deep"),
        ("no/such/manifest.yaml", "the file no/such/manifest.yaml cannot be read (No such file"),
        ("redis://:hunter2@127.0.0.1", "the file cannot be read"),
    ],
)
def test_a_mistake_is_named_and_no_value_is_quoted(manifest, problem):
    with pytest.raises(ConfigurationError, match="MEMORY_BACKEND_MANIFEST") as caught:
        read_manifest(manifest)

    assert problem in str(caught.value)
    assert "hunter2" not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize(
    ("content", "problem"), [(b"", "backend_type is missing"), (b"PK\x03\x04\0\0\x08", "not text")]
)
def test_an_unusable_file_does_not_fall_back_on_the_default(tmp_path, content, problem):
    (path := tmp_path / "manifest.yaml").write_bytes(content)

    with pytest.raises(ConfigurationError, match=problem):
        read_manifest(str(path))
