"""People and places, with the real model. Every person and facility here is made up."""

import re

import pytest

from adk_memory import redact_phi

GOES = [
    ("Marla Okonkwo's wound is healing", "[PERSON]'s wound is healing"),
    ("Seen by Dr. Wells and Mrs. Young", "Seen by Dr. [PERSON] and Mrs. [PERSON]"),
    ("a man, Tobias L., with gout", "a man, [PERSON], with gout"),
    ("Pieter van der Berg called", "[PERSON] called"),
    ("Tobias Lindqvist labs.pdf", "[PERSON] labs.pdf"),
    ("My name is Иван Петров", "My name is [PERSON]"),
    # The same words are terms in STAYS.
    ("Mr Parkinson called about his refill", "Mr [PERSON] called about his refill"),
    ("Nurse Foley placed the Foley catheter", "Nurse [PERSON] placed the Foley catheter"),
    ("Did Murphy sign the form?", "Did [PERSON] sign the form?"),
    ("Addison's teacher called", "[PERSON]'s teacher called"),
    ("My daughter Allegra takes Zyrtec", "My daughter [PERSON] takes Zyrtec"),
    ("Ruby is my niece", "[PERSON] is my niece"),
    ("Georgia said she would come", "[PERSON] said she would come"),
    ("I'm from Dayton, Ohio", "I'm from [LOCATION]"),
    ("she lives in the Pittsburgh area", "she lives in the [LOCATION] area"),
    ("ship it to 418 Larch Hollow Rd, Apt 12, Dayton OH 45402 today", "ship it to [ADDRESS] today"),
    ("221B Larch Street\nLondon NW1 6XE\nPhone: none", "[ADDRESS]\nPhone: none"),
    ("send it to 12 Rue des Lilas, 75020 Paris", "send it to [ADDRESS]"),
    ("it is Lindenstraße 5, 10115 Berlin", "it is [ADDRESS]"),
    ("P.O. Box 99, Ely, NV 89301", "[ADDRESS]"),
    ("my zip is 45402", "my zip is [ADDRESS]"),
    ("admitted to Larchmont Memorial last night", "admitted to [FACILITY] last night"),
    ("she lives in Sunnybrook Nursing Home", "she lives in [FACILITY]"),
    ("treated at St. Brigid's for sepsis", "treated at [FACILITY] for sepsis"),
    ("55yo followed at Cedarcrest for CHF", "55yo followed at [FACILITY] for CHF"),
    ("Per guidelines from Avalon Clinic, Marla needs rest", "Per guidelines from [FACILITY], [PERSON] needs rest"),
]

STAYS = [
    "She has Parkinson's and her mother had Alzheimer's",
    "Wilson's disease, Addison's disease and a positive Murphy's sign",
    "Wells score 3, Glasgow Coma Scale 14, Gleason 7, Ottawa ankle rules negative",
    "Stevens-Johnson syndrome, West Nile virus and tetralogy of Fallot",
    "a positive Vandersloot reflex",
    "Foley removed, started on Eliquis, atorvastatin and St. John's wort",
    "I switched from Allegra to Zyrtec",
    "I prefer Ruby over Java, and I use Kubernetes at work",
    "I work at Microsoft and drive a Tesla",
    "I grew up in Texas and moved to Canada in 2015",
    "follow up at the cardiology clinic or a local hospital",
    "per the American College of Cardiology",
    "according to Avalon Clinic, rest helps",
    "2 mm ST elevation, head CT negative, a 2 hour drive",
    "MS patient with MR and 120 ms QRS",
    "the Dr. said to rest",
]


def lower_except_tags(text):
    return re.sub(r"\[[a-z]+\]", lambda tag: tag[0].upper(), text.lower())


@pytest.mark.parametrize(("text", "expected"), GOES)
def test_a_name_goes_in_any_case(text, expected):
    assert redact_phi(text) == expected
    assert redact_phi(text.lower()) == lower_except_tags(expected)
    assert redact_phi(text.upper()) == expected.upper()


@pytest.mark.parametrize("text", STAYS)
def test_a_term_stays_in_any_case(text):
    for spelling in (text, text.lower(), text.upper()):
        assert redact_phi(spelling) == spelling


def test_a_name_found_once_goes_everywhere_in_the_text():
    assert "Vexley" not in redact_phi("Mr. Vexley came in. I use Vexley as the folder's title.")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("glucose was 162 231 197 before meals", "glucose was 162 231 197 before meals"),
        ("get me on 612 231 197 after work", "get me on [PHONE] after work"),
        ("Latex brings me out in welts.", "Latex brings me out in welts."),
        ("I attend Hydrotherapy on Fridays.", "I attend Hydrotherapy on Fridays."),
        ("We tested gpt-4.1-2025-04-14 on it.", "We tested gpt-4.1-2025-04-14 on it."),
    ],
)
def test_what_identifies_nobody_is_told_from_what_does(text, expected):
    assert redact_phi(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Lithium: 2024-05-06 0.8, 2024-05-19 1.4, 2024-06-02", "Lithium: [DATE] 0.8, [DATE] 1.4, [DATE]"),
        ("TSH Feb 2023 5.1, Aug 2023 3.6, Oct 2023 2.2", "TSH [DATE] 5.1, [DATE] 3.6, [DATE] 2.2"),
        ("peak flow 9 June 410, 10 June 380, 11 June 95", "peak flow [DATE] 410, [DATE] 380, [DATE] 95"),
        ("2024-05-06 138/86, 2024-05-07 96/60, 2024-05-08", "[DATE] 138/86, [DATE] 96/60, [DATE]"),
        ("ring 937-555-0142 38.4 fever", "ring [PHONE] 38.4 fever"),
        ("MRN 6041370 8.1 A1c", "MRN [MRN] 8.1 A1c"),
    ],
)
def test_a_reading_does_not_go_with_the_identifier_beside_it(text, expected):
    assert redact_phi(text) == expected
