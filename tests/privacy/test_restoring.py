import pytest
from hypothesis import given
from hypothesis import strategies as st

from adk_memory.privacy.restoring import Restorer, Stream

RESTORER = Restorer(
    {
        "[PERSON_k3f7a2]": 'Jo "J" Ng',
        "[IP_ADDRESS_abcdef]": "10.1.2.3",
        "[DATE_zz22zz]": "May 4",
        "[DATE_yy33yy]": "4/5",
    },
    {"zz22zz": " (in 3 days)", "yy33yy": " (day first is [DATE_zz22zz]: in 3 days)"},
)
SPELLINGS = {
    "[PERSON_k3f7a2]": 'Jo "J" Ng',
    "PERSON_k3f7a2's": 'Jo "J" Ng\'s',
    "**PERSON_K3F7A2**": '**Jo "J" Ng**',
    "[**person_k3f7a2**]": 'Jo "J" Ng',
    r"\[IP\_ADDRESS\_abcdef\]": "10.1.2.3",
    "[DATE_zz22zz] (in 3 days)": "May 4",
    "[DATE_zz22zz] (in town)": "May 4 (in town)",
    "[DATE_yy33yy] (day first is [DATE_zz22zz]: in 3 days)": "4/5",
    "[PERSON_other2]": "[PERSON_other2]",
    "phone_number [1]": "phone_number [1]",
}


@pytest.mark.parametrize(("written", "restored"), SPELLINGS.items())
def test_a_pseudonym_is_restored_however_it_is_spelled(written, restored):
    assert RESTORER.restore(f"So {written}.") == f"So {restored}."


def test_json_stays_valid():
    assert RESTORER.restore('{"to": "[PERSON_k3f7a2]"}') == r'{"to": "Jo \"J\" Ng"}'


@given(st.lists(st.sampled_from([*SPELLINGS, "and so on"]), max_size=12), st.integers(1, 30))
def test_a_stream_gives_what_the_whole_would(pieces, size):
    text, stream = " ".join(pieces), Stream(RESTORER)
    chunks = [stream.feed(text[at : at + size]) for at in range(0, len(text), size)]
    assert "".join(chunks) + stream.feed("", is_last=True) == RESTORER.restore(text)


def test_only_the_start_of_a_known_pseudonym_is_held_back():
    stream = Stream(RESTORER)
    assert [stream.feed(each) for each in ["Hello [1] ", "to [PERS", "ON_k3f7a2]", " [PERSON_x"]] == [
        "Hello [1] ",
        "to ",
        'Jo "J" Ng',
        " [PERSON_x",
    ]
