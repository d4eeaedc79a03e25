"""What holds for any text: offsets, spelling, placeholders, caching and logs."""

import logging
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from presidio_analyzer import Pattern, PatternRecognizer

from adk_memory import PrivacyPolicy, detect_phi, redact_phi
from adk_memory.errors import ConfigurationError, InvalidInputError
from adk_memory.inference import Encoder
from adk_memory.privacy.detect.detection import clear_detection_cache, detect_many
from adk_memory.privacy.detect.recognizers.ner import NAMED_ENTITIES, NerRecognizer
from adk_memory.privacy.findings import Finding, merge

PATTERNS_ONLY = PrivacyPolicy(keep={"PERSON", "LOCATION", "ADDRESS", "FACILITY"})
PIECES = [
    *("Marla Okonkwo", "dr. ng", "Dayton", "418 Larch Rd", "Avalon Clinic", "937-555-0142", "3/9/2019", "MRN", "4471"),
    *("a@example.com", "password is", "94", "years old", "[PERSON]", "[DATE_k3f9a2]", "[", "]", "José", "５５", "患者"),
    *("has", "at", "and", "asthma", ",", ".", "'s", "\n", "\u200b", "\0", "\ud800"),
]
texts = st.lists(
    st.tuples(st.sampled_from(PIECES) | st.text(max_size=4), st.sampled_from([" ", " ", ""])), max_size=9
).map(lambda pairs: "".join(piece + gap for piece, gap in pairs))


@pytest.fixture
def model_runs(monkeypatch):
    """The texts that the real model is given."""
    seen = []
    classify = Encoder.classify
    monkeypatch.setattr(
        Encoder, "classify", lambda self, batch, **lead: seen.extend(batch) or classify(self, batch, **lead)
    )
    clear_detection_cache()
    return seen


@given(texts)
def test_redacting_twice_changes_nothing(text):
    once = redact_phi(text)
    assert redact_phi(once) == once


@given(texts)
def test_without_the_cache_a_second_pass_can_only_take_more_words(text):
    once = redact_phi(text)
    clear_detection_cache()
    assert {each.entity_type for each in detect_phi(once)} <= NAMED_ENTITIES | {"SECRET"}


@pytest.mark.parametrize(
    "text",
    [
        "Dr. Ng saw Marla Okonkwo, 94, at Avalon Clinic on 3/9/2019 for Parkinson's",
        "my name is tobias and i live at 418 larch rd, dayton oh 45402, call 937-555-0142",
    ],
)
def test_ordinary_text_is_idempotent_without_the_cache(text):
    once = redact_phi(text)
    clear_detection_cache()
    assert redact_phi(once) == once != text


@given(texts)
def test_patterns_are_idempotent_without_the_cache(text):
    once = redact_phi(text, policy=PATTERNS_ONLY)
    clear_detection_cache()
    assert redact_phi(once, policy=PATTERNS_ONLY) == once


@given(texts)
def test_exactly_the_detected_characters_go(text):
    findings = detect_phi(text)
    assert all(0 <= each.start < each.end <= len(text) and 0 < each.score <= 1 for each in findings)
    assert all(left.end <= right.start for left, right in pairwise(findings))
    expected = text
    for each in reversed(findings):
        expected = f"{expected[: each.start]}[{each.entity_type}]{expected[each.end :]}"
    assert redact_phi(text) == expected


@given(st.lists(st.tuples(st.integers(0, 40), st.integers(1, 9))))
def test_merging_leaves_no_character_behind(spans):
    merged = merge(Finding("ID", start, start + length, 1.0) for start, length in spans)
    covered = [position for each in merged for position in range(each.start, each.end)]
    assert covered == sorted({position for start, length in spans for position in range(start, start + length)})


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("call ９３７－５５５－０１４２ now", "９３７－５５５－０１４２"),
        ("call ٩٣٧-٥٥٥-٠١٤٢ now", "٩٣٧-٥٥٥-٠١٤٢"),
        ("ssn 536\u200b-90\u00ad-4399.", "536\u200b-90\u00ad-4399"),
        ("The ﬁrst was Marla Ok\u200bonkwo, today", "Marla Ok\u200bonkwo"),
        ("I met Jose\u0301 yesterday", "Jose\u0301"),
        ("I met Søren Weiß yesterday", "Søren Weiß"),
        ("\0\ud800 I met Mar\0la Okonkwo \udfff", "Mar\0la Okonkwo"),
        ("请打电话937-555-0142找我", "937-555-0142"),
    ],
)
def test_offsets_point_into_the_text_as_typed(text, value):
    assert [text[each.start : each.end] for each in detect_phi(text)] == [value]


@pytest.mark.parametrize(
    "text",
    ["", " \n", "Пациент принимает метформин два раза в день.", "患者每天服用两次二甲双胍。", "मुझे दो दिन से बुखार है"],
)
def test_other_scripts_and_blank_texts_are_left_whole(text):
    assert detect_phi(text) == []


def test_placeholders_stay_but_shelter_nothing():
    assert detect_phi("[PERSON] saw Dr. [PERSON_k3f9a2] at [FACILITY], password is [SECRET]") == []
    assert redact_phi("[PERSON] Okonkwo met Tobias") == "[PERSON] [PERSON] met [PERSON]"
    assert "OKONKWO" not in redact_phi("I met [MARLA_OKONKWO] today")


def test_one_identifier_can_uncover_the_next():
    assert redact_phi("Marla Okonkwo, 94, fell") == "[PERSON], [AGE], fell"


def test_a_name_is_found_wherever_it_falls_in_a_long_text():
    redacted = redact_phi("The wound is healing well, says Marla Okonkwo. " * 60)
    assert redacted == "The wound is healing well, says [PERSON]. " * 60


@pytest.mark.parametrize("unit", ["1", "1.", " ", "a.", "a-", "password=", "\u200b"])
def test_long_runs_do_not_hide_what_follows(unit):
    assert redact_phi(unit * 20_000 + "\n\nor a@example.com", policy=PATTERNS_ONLY).endswith("or [EMAIL]")


def test_the_model_reads_a_text_once_until_the_cache_is_cleared(model_runs):
    text = "Marla Okonkwo has asthma"
    first, second = detect_many([text, text])
    first.clear()
    assert detect_phi(text) == second != []
    assert detect_phi("[PERSON_k3f9a2] has asthma") == []
    assert len(model_runs) == 1
    clear_detection_cache()
    assert detect_phi(text) == second
    assert len(model_runs) == 2


def test_ordinary_keys_and_values_stay():
    keys = ["status", "ok", "created_at", "max", "mark", "bill_id", "maxTokens", "price", "dark", "pending", "lang"]
    assert detect_many([*keys, "2"], labels=[*[None] * len(keys), "zorbs"]) == [[]] * (len(keys) + 1)


def test_threads_get_their_own_findings():
    clear_detection_cache()
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(redact_phi, [f"{'so ' * n}Marla called" for n in range(8)]))
    assert results == [f"{'so ' * n}[PERSON] called" for n in range(8)]


def test_no_text_is_logged(caplog):
    badge = PatternRecognizer("BADGE", patterns=[Pattern("badge", r"zq\d\d", 0.5)], context=["wears"])
    with caplog.at_level(logging.DEBUG), caplog.at_level(logging.DEBUG, "presidio-analyzer"):
        redacted = redact_phi("Marla wears zq17", policy=PrivacyPolicy(recognizers=[badge]))
    assert redacted == "[PERSON] wears [BADGE]"
    assert caplog.records
    assert [word for word in ("marla", "wears", "zq17") if word in caplog.text.lower()] == []


def test_the_model_answers_as_a_presidio_recognizer():
    results = NerRecognizer(PrivacyPolicy().ner_model).analyze("I met Marla in Dayton", ["LOCATION"])
    assert [(each.entity_type, each.start, each.end) for each in results] == [("LOCATION", 15, 21)]


def test_importing_loads_neither_presidio_nor_the_model():
    code = "import sys, adk_memory.privacy.redaction; print({'spacy', 'onnxruntime'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_bad_arguments_are_named():
    with pytest.raises(InvalidInputError, match="bytes"):
        detect_phi(b"Marla")
    with pytest.raises(ConfigurationError, match="PrivacyPolicy"):
        detect_phi("Marla", policy=7)
