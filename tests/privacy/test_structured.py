from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import Enum

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from adk_memory._util.json_data import DEEPEST
from adk_memory.errors import InvalidInputError
from adk_memory.privacy.redaction import Redactor
from adk_memory.privacy.structured import is_secret_key, rewrite_value

json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=12,
)


def redacted(value):
    return Redactor("redact").within("").value(value).value


class Chart(BaseModel):
    mrn: int


@dataclass
class Visit:
    dob: date


class Line(Enum):
    HOME = "937-555-0142"


class Opaque:
    def __str__(self):
        return "for a@example.com"


@given(json_values)
def test_what_is_not_rewritten_comes_back_the_same_from_one_call(value):
    calls = []
    assert repr(rewrite_value(value, lambda texts, labels: calls.append(texts) or texts)) == repr(value)
    assert len(calls) <= 1


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ({"mrn": 4471, "patientId": 7.0}, {"mrn": "[MRN]", "patientId": "[MRN]"}),
        ({"DOB": "19610405", "zip_code": 45402}, {"DOB": "[DATE]", "zip_code": "[ADDRESS]"}),
        ({"age": 94, "birth_year": 1925}, {"age": "[AGE]", "birth_year": "[DATE]"}),
        ({"apiKey": "abc", "lastName": "Long"}, {"apiKey": "[SECRET]", "lastName": "[PERSON]"}),
        ({"Marla Okonkwo": "peanuts"}, {"[PERSON]": "peanuts"}),
        ({"lastName": "Weißgerber", "mrn": "\0 4471"}, {"lastName": "[PERSON]", "mrn": "[MRN]"}),
        ({"patient": "vehlija"}, {"patient": "[PERSON]"}),
        ({"patient": {"name": "Day", "age": 40}}, {"patient": {"name": "[PERSON]", "age": 40}}),
        ({"phones": [5550142, 5550143]}, {"phones": ["[PHONE]", "[PHONE]"]}),
        ({"address": {"line1": "The Old Mill", "use": "home"}}, {"address": {"line1": "[ADDRESS]", "use": "home"}}),
        ({"type": "mrn", "value": "4471"}, {"type": "mrn", "value": "[MRN]"}),
        ({"note": ["ask Marla", 9375550142]}, {"note": ["ask [PERSON]", "[ID]"]}),
        ({"password": "[SECRET] and more"}, {"password": "[SECRET] [SECRET]"}),
        ({"Marla Okonkwo": 1, "Tobias Lindqvist": 2}, {"[PERSON]": 1, "[PERSON] (2)": 2}),
    ],
)
def test_keys_are_labels_and_are_redacted_too(value, expected):
    assert redacted(value) == expected
    assert redacted(expected) == expected


def test_ordinary_payloads_are_untouched():
    payload = {
        **{"status": "ok", "topic": "billing", "refills": 2, "active": True, "error": None, "case": "long"},
        **{"age": 67, "platelets": 2500000, "dose_mg": 12.5, "claims": 3, "max_len": 4096, "token_count": 1200},
        **{"name": "get_weather", "drug": "Lasix", "mrn": "unknown", "email": "weekly", "rx": "metformin 500 mg"},
        **{"patient": "stable", "user:theme": "dark", "id": "0b9f3c1e-52a7-4d1b-9c55-7e2f8a6d4410", "7": [1, 2]},
    }
    assert redacted(payload) == payload


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (b"a@example.com", "[BINARY]"),
        (("a@example.com", {"b@example.com"}), ["[EMAIL]", ["[EMAIL]"]]),
        (date(2019, 3, 9), "[DATE]"),
        (Chart(mrn=4471), {"mrn": "[MRN]"}),
        (Visit(date(1961, 4, 5)), {"dob": "[DATE]"}),
        (Line.HOME, "[PHONE]"),
        (Opaque(), "for [EMAIL]"),
        ({"ssn": Decimal(536904399), "mrn": np.array([4471])}, {"ssn": "[SSN]", "mrn": ["[MRN]"]}),
        ({("a@example.com", 1): 1}, {"('[EMAIL]', 1)": 1}),
    ],
)
def test_nothing_passes_for_not_being_json(value, expected):
    assert redacted(value) == expected


def test_depth_is_limited():
    value = 1
    for _ in range(DEEPEST):
        value = [value]
    assert redacted(value) == value
    cycle = []
    cycle.append(cycle)
    for refused in ([value], cycle):
        with pytest.raises(InvalidInputError, match="nested"):
            redacted(refused)


@pytest.mark.parametrize("key", ["password", "apiKey", "auth_token", "X-API-KEY", "user:db_password", "clientSecret"])
def test_secret_keys(key):
    assert is_secret_key(key)


@pytest.mark.parametrize("key", ["key", "max_tokens", "token_count", "next_page_token", "secretary", "author", "spin"])
def test_keys_that_only_look_secret(key):
    assert not is_secret_key(key)
