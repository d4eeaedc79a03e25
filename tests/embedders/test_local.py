import asyncio
from pathlib import Path

import numpy as np
import pytest

from adk_memory import LiteLLMEmbedder, LocalEmbedder
from adk_memory.embedders.spec import embedder_from_spec
from adk_memory.errors import ConfigurationError
from adk_memory.inference import load_encoder
from adk_memory.settings import DEFAULT_EMBEDDER
from tests.support.checkpoints import write_checkpoint


async def test_meaning_decides_what_is_close():
    embedder = LocalEmbedder()
    documents = await embedder.aembed_documents(["The train leaves at noon.", "Penicillin gives me hives."] * 6)
    scores = np.array(documents) @ await embedder.aembed_query("drug allergies")
    assert len(scores) == 12
    assert scores[1::2].min() > scores[::2].max() + 0.03


async def test_e5_gets_its_prefixes():
    embedder = LocalEmbedder()
    query, passage = load_encoder(DEFAULT_EMBEDDER).embed(["query: tea", "passage: tea"]).tolist()
    assert await embedder.aembed_query("tea") == query
    assert await embedder.aembed_documents(["tea"]) == [passage]


async def test_a_query_does_not_wait_for_an_ingest():
    embedder = LocalEmbedder()
    await embedder.aembed_query("load the model")
    ingests = [asyncio.create_task(embedder.aembed_documents(["a long text " * 20] * 100)) for _ in range(40)]
    await asyncio.sleep(0)
    await embedder.aembed_query("tea")
    assert [task.cancel() for task in ingests] == [True] * 40


def test_a_folder_is_named_by_what_it_holds(tmp_path):
    names = [
        LocalEmbedder(write_checkpoint(tmp_path / f, seed=seed)).name for f, seed in zip("abc", [0, 0, 1], strict=True)
    ]
    assert names[0] == names[1] != names[2]
    assert LocalEmbedder(tmp_path / "a", document_prefix="passage: ").name != names[0]


def test_the_default_model_keeps_its_name_in_any_folder(tmp_path):
    from huggingface_hub import hf_hub_download

    weights = Path(hf_hub_download(DEFAULT_EMBEDDER, "model.safetensors"))
    (tmp_path / weights.name).symlink_to(weights)
    assert (
        LocalEmbedder(tmp_path).name == LocalEmbedder(weights.parent).name == LocalEmbedder().name == DEFAULT_EMBEDDER
    )


def test_specs():
    assert embedder_from_spec(None).name == embedder_from_spec(" ").name == DEFAULT_EMBEDDER
    assert embedder_from_spec("owner/model").is_local
    remote = embedder_from_spec("litellm:text-embedding-3-small")
    assert not remote.is_local
    assert remote.name == LiteLLMEmbedder("openai/text-embedding-3-small").name


@pytest.mark.parametrize("spec", ["litellm:", "./no/such/folder", "openai:text-embedding-3-small"])
def test_bad_specs(spec):
    with pytest.raises(ConfigurationError):
        embedder_from_spec(spec)
