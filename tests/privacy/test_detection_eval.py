import json
import re

import pytest

from evals.phi import main
from evals.phi_data import Case, DataError, read_sets
from evals.phi_score import score

NAMED = {"text": "Marla Okonkwo has gout", "identifiers": [{"type": "NAME", "value": "Marla Okonkwo"}]}
CLEAN = {"text": "Gout hurts", "identifiers": []}
CASES = [Case(NAMED["text"], [("NAME", "Marla Okonkwo")], []), Case("Gout hurts", [], [])]


def test_half_a_name_is_a_leak_and_a_lost_word_is_counted():
    [result] = score(CASES, {"poor": lambda text: re.sub("Marla|Gout", "[PERSON]", text)}).values()
    assert (result.leaks, result.clean_texts_changed, result.other_words_lost) == ({"NAME": 1}, 1, 1)


def test_the_command_scores_a_file_by_type(tmp_path, capsys):
    file = tmp_path / "own.jsonl"
    file.write_text(f"{json.dumps(NAMED)}\r\n\r\n{json.dumps(CLEAN)}", encoding="utf-8-sig")
    main([str(file)])
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["NAME", "100.0%", "(1/1)"] in lines
    assert ["Clean", "texts", "untouched", "100.0%", "(1/1)"] in lines


def test_a_folder_gives_both_public_formats(tmp_path):
    tag = json.dumps({"identifier_type": "NAME", "value": "Marla Okonkwo"})
    (tmp_path / "asq_phi.txt").write_text(f"===QUERY===\n{NAMED['text']}\n===PHI_TAGS===\n{tag}\n")
    spans = [{"entity_type": "PERSON", "entity_value": "Marla"}, {"entity_type": "TITLE", "entity_value": "nurse"}]
    (tmp_path / "presidio_synth.json").write_text(json.dumps([{"full_text": "nurse Marla", "spans": spans}]))
    assert read_sets(tmp_path) == {
        "asq_phi.txt": CASES[:1],
        "presidio_synth.json": [Case("nurse Marla", [("PERSON", "Marla")], ["nurse"])],
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no texts"),
        (json.dumps(CLEAN).encode() + b"\nMarla", "line 2: not JSON"),
        (b'{"text": "Marla"}', "line 1: expected"),
        (json.dumps({**NAMED, "text": "Marla has gout"}).encode(), "identifier 1 is not in the text"),
        (json.dumps(NAMED).encode("utf-16"), "not UTF-8"),
        (b"===QUERY===\nMarla", "query 1"),
    ],
)
def test_a_bad_file_is_refused_by_place_without_quoting_it(tmp_path, content, message):
    (tmp_path / "own.jsonl").write_bytes(content)
    with pytest.raises(DataError, match=message) as refused:
        read_sets(tmp_path / "own.jsonl")
    assert "Marla" not in str(refused.value)
