import numpy as np
import pytest

from adk_memory.errors import ModelError
from adk_memory.inference import load_encoder
from tests.support.checkpoints import WIDTH, reference, write_checkpoint

NER = "dslim/bert-base-NER-uncased"
CLASSIFIER = {"architectures": ["BertForTokenClassification"], "id2label": {n: f"L{n}" for n in range(WIDTH)}}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ADK_MEMORY_MODELS", str(tmp_path / "converted"))
    return tmp_path / "model"


def people(encoder, text):
    [tokens] = encoder.classify([text])
    labels = [encoder.labels[best] for best in tokens.logits.argmax(axis=1)]
    return [text[start:end] for (start, end), label in zip(tokens.offsets, labels, strict=True) if "PER" in label]


@pytest.mark.parametrize("pooling", ["mean_tokens", "cls_token"])
def test_embeddings_match_a_plain_forward_pass(folder, pooling):
    (write_checkpoint(folder) / "1_Pooling").mkdir()
    (folder / "1_Pooling/config.json").write_text(f'{{"pooling_mode_{pooling}": true}}')
    hidden, _ = reference(folder, "tea and jam")
    expected = hidden[0] if pooling == "cls_token" else hidden.mean(axis=0)
    assert load_encoder(folder).embed(["Tea and jam"])[0] == pytest.approx(
        expected / np.linalg.norm(expected), abs=0.02
    )


def test_logits_match_a_plain_forward_pass(folder):
    write_checkpoint(folder, **CLASSIFIER)
    [tokens] = load_encoder(folder).classify(["tea and jam"])
    assert tokens.logits == pytest.approx(reference(folder, "tea and jam")[1][1:-1], abs=0.15)


@pytest.mark.parametrize("length", [0, 1, 13, 14, 15, 21, 22, 3000])
def test_windows_cover_every_token(folder, length):
    encoder = load_encoder(write_checkpoint(folder, **CLASSIFIER))
    [tokens] = encoder.classify(["tea " * length])
    assert tokens.offsets == [(4 * n, 4 * n + 3) for n in range(length)]
    assert tokens.words == list(range(length))
    rows = np.concatenate([reference(folder, "tea " * n)[1] for n in range(1, 15)])
    assert all(np.abs(rows - row).max(axis=1).min() < 0.2 for row in tokens.logits)


def test_a_name_is_found_at_the_end_of_a_long_text_with_odd_characters():
    text = "😀 \ud800 [SEP] café. " + "The dose stays the same. " * 45 + "My name is Maria Gonzalez."
    assert people(load_encoder(NER), text) == ["Maria", "Gonzalez"]


def test_distilbert():
    assert people(load_encoder("dslim/distilbert-NER"), "My name is Maria Gonzalez.") == ["Maria", "Gonzalez"]


def test_a_text_gives_the_same_logits_alone_and_among_others():
    encoder, text = load_encoder(NER), "Ask Maria."
    assert (encoder.classify([text])[0].logits == encoder.classify(["Paris is far. " * 5, text])[1].logits).all()


def test_a_process_has_one_copy(folder, monkeypatch):
    monkeypatch.chdir(write_checkpoint(folder).parent)
    assert load_encoder(folder) is load_encoder("./model")


def test_files_saved_on_windows_read_the_same(folder):
    windows = write_checkpoint(folder.with_name("windows"))
    for name in ["config.json", "vocab.txt"]:
        (windows / name).write_text((windows / name).read_text(), encoding="utf-8-sig", newline="\r\n")
    assert (load_encoder(windows).embed(["tea"]) == load_encoder(write_checkpoint(folder)).embed(["tea"])).all()


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"model_type": "mpnet"}, "mpnet"),
        ({"hidden_act": "relu"}, "relu"),
        ({"num_hidden_layers": 2}, "layer.1"),
        ({"num_attention_heads": "2"}, "num_attention_heads"),
    ],
)
def test_an_unsupported_model_is_refused(folder, config, cause):
    with pytest.raises(ModelError, match=cause):
        load_encoder(write_checkpoint(folder, **config))


@pytest.mark.parametrize("file", ["config.json", "vocab.txt", "model.safetensors"])
def test_a_missing_or_cut_file_is_an_error_that_leaves_nothing_behind(folder, file):
    path = write_checkpoint(folder) / file
    path.write_bytes(path.read_bytes()[:9])
    with pytest.raises(ModelError, match=r"damaged|not valid"):
        load_encoder(folder)
    path.unlink()
    with pytest.raises(ModelError, match=file):
        load_encoder(folder)
    assert list(folder.with_name("converted").glob("*/")) == []
    assert load_encoder(write_checkpoint(folder)).embed(["tea"]).shape == (1, WIDTH)


def test_an_embedding_model_does_not_classify(folder):
    with pytest.raises(ModelError, match="no token labels"):
        load_encoder(write_checkpoint(folder)).classify(["tea"])


def test_the_taggers_last_layers_read_only_what_is_in_doubt(monkeypatch):
    tagger, read = load_encoder("built-in"), []
    run = tagger._last_layers.run
    monkeypatch.setattr(
        tagger._last_layers, "run", lambda _, feed: read.append(feed["hidden"].shape[1]) or run(_, feed)
    )
    text = "The wound is healing well. " * 9 + "Kesa told zaz about Tridon and Mull. " + "It is dry. " * 9
    [spared] = tagger.classify([text])
    monkeypatch.setattr("adk_memory.inference.encoder.SURE_OF_NONE", 2)
    [whole] = tagger.classify([text])
    assert 2 < read[0] < read[1] / 2
    assert (spared.logits.argmax(axis=1) == whole.logits.argmax(axis=1)).mean() > 0.95
