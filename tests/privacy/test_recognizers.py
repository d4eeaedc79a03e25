"""One table a kind of identifier: what goes, and the near misses that stay. Every person here is made up."""

from datetime import date

import pytest

from adk_memory import PrivacyPolicy, redact_phi

# Without these types the model is not run, so each table tests its patterns alone.
PATTERNS_ONLY = PrivacyPolicy(keep={"PERSON", "LOCATION", "ADDRESS", "FACILITY"})
PRIVATE_KEY = "-----BEGIN RSA PRIVATE KEY-----\nTm90IGEgcmVhbCBrZXku\nSnVzdCB0ZXh0Lg==\n-----END RSA PRIVATE KEY-----"

GOES = {
    "internet": [
        ("write to m.okonkwo+labs@mail.example.co.uk.", "write to [EMAIL]."),
        ("marla dot o at example dot com", "[EMAIL]"),
        ("see https://portal.example.org/p/81?x=1, then call", "see [URL], then call"),
        ("it is on portal.example.org", "it is on [URL]"),
        ("from 203.0.113.44 and 2001:db8::8a2e:370:7334.", "from [IP_ADDRESS] and [IP_ADDRESS]."),
        ("the pump is 3c:22:fb:01:9a:7e", "the pump is [DEVICE]"),
        ("follow @marla_o81 or username: mokonkwo", "follow [USERNAME] or username: [USERNAME]"),
    ],
    "phones": [
        ("(937) 555-0142 x12", "[PHONE]"),
        ("fax 937.555.0142", "fax [PHONE]"),
        ("+44 20 7946 0958", "[PHONE]"),
        ("try 0491 570 156", "try [PHONE]"),
        ("my number is 555-0142", "my number is [PHONE]"),
    ],
    "listed": [
        ("My PIN is 4410 or 4401", "My PIN is [SECRET] or [SECRET]"),
        ("MRN 447190 and 558201, 662310 were merged", "MRN [MRN] and [MRN], [MRN] were merged"),
        ("MRN 4471 and 2000 mg of metformin", "MRN [MRN] and 2000 mg of metformin"),
        ("MRN 447190, 20 tablets left", "MRN [MRN], 20 tablets left"),
        ("NDC 0002-8215-01, 937-555-0142", "NDC 0002-8215-01, [PHONE]"),
    ],
    "labelled": [
        ("SSN 000-00-0001, or ssn 536904399", "SSN [SSN], or ssn [SSN]"),
        ("card number 4111 1111 1111 1112", "card number [CREDIT_CARD]"),
        ("MRN: 4471", "MRN: [MRN]"),
        ('{"patient_id": "A-17"}', '{"patient_id": "[MRN]"}'),
        ("my member ID is XQH 482910", "my member ID is [HEALTH_PLAN]"),
        ("Rx# 7734102, claim CLM-2291", "Rx# [ID], claim [ID]"),
        ("account ending in 4417", "account ending in [ACCOUNT]"),
        ("driver's license D4417", "driver's license [LICENSE]"),
        ("pacemaker serial PJN4417", "pacemaker serial [DEVICE]"),
        ("my plate is KTR 4417", "my plate is [VEHICLE]"),
    ],
    "numbers": [
        ("it is 536-90-4399", "it is [SSN]"),
        ("use 4111 1111 1111 1111", "use [CREDIT_CARD]"),
        ("pay DE89 3704 0044 0532 0130 00 today", "pay [IBAN] today"),
        ("pay GB82WEST12345698765432", "pay [IBAN]"),
        ("the car is 1HGCM82633A004352", "the car is [VEHICLE]"),
        ("look up KQ-448120 and 77341029", "look up [ID] and [ID]"),
        (
            "P<NORADEYEMI<<RENSKE<<<<<<<<<<<<<<<<<<<<<<<<\nC604137055NOR7103052F2901019<<<<<<<<<<<<<<04",
            "[LICENSE]\n[LICENSE]",
        ),
        ("it's five five five oh one four two", "it's [ID]"),
    ],
    "dates": [
        ("on March 9th, 2019 and 9 Mar 2019", "on [DATE] and [DATE]"),
        ("3/9/19, 09.03.2019, 2019-03-09T10:30:00Z", "[DATE], [DATE], [DATE]"),
        ("09-Mar-19 or 09MAR2019", "[DATE] or [DATE]"),
        ("the ninth of March", "the [DATE]"),
        ("in May 2019, then in June", "in [DATE], then in [DATE]"),
        ("appt on 3/9 at 4", "appt on [DATE] at 4"),
        ("Day: 5\nMonth: 3\nYear: 1971", "Day: [DATE]\nMonth: [DATE]\nYear: 1971"),
        ("birth_month=3&dose=5", "birth_month=[DATE]&dose=5"),
        ("see scan-2019-03-09.pdf", "see scan-[DATE].pdf"),
        ("see you on the 9th.", "see you on the [DATE]."),
    ],
    "ages": [
        ("a 90-year-old, a 101 y/o and 95yo F", "a [AGE]-year-old, a [AGE] y/o and [AGE]yo F"),
        ("aged 92", "aged [AGE]"),
        ("grandma is 93 and drives", "grandma is [AGE] and drives"),
        ("my nan, hes 97, and im 91", "my nan, hes [AGE], and im [AGE]"),
        ("ninety-two years old", "[AGE] years old"),
        (f"born in {date.today().year - 90}", "born in [DATE]"),
    ],
    "credentials": [
        ("my password is swordfish.", "my password is [SECRET]."),
        ("the wifi password for the office is hunter2-Xq9!, ok", "the wifi password for the office is [SECRET], ok"),
        ('password = "two words"', 'password = "[SECRET]"'),
        ("the passphrase is correct horse battery staple", "the passphrase is [SECRET]"),
        ("my pin is 4821", "my pin is [SECRET]"),
        ("SERVICE_API_KEY=abcdefgh", "SERVICE_API_KEY=[SECRET]"),
        ("use sk-" + "made0up" * 4, "use [SECRET]"),
        ("Authorization: Bearer made.up-1234", "Authorization: Bearer [SECRET]"),
        ("try q7Vx2LmZ9pR4tY8wK3nB6cD1", "try [SECRET]"),
        ("postgres://admin:s3cr3t@db.internal/app", "[URL]"),
        (f"key:\n{PRIVATE_KEY}\nthanks", "key:\n[SECRET]\nthanks"),
    ],
}

STAYS = [
    "see config.py, README.md and ASP.NET on 127.0.0.1, version 3.11.4.1",
    "we run o3-mini-2025-01-31 with api-version=2024-02-01",
    "my pulse is 94 and the oxygen is 97.",
    "day: 3 of the diet, pills a day: 2",
    "<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<< HEAD",
    "meet @ 10:30:15",
    "call 911, or call me in 20 minutes",
    "the id is 42 and the case is closed",
    "patient 67yo, Rx 500 mg, record high of 104",
    "platelets 250000, viral load 1250000 copies/mL, glucose 95 102 110 98",
    "CPT 99213, LOINC 4548-4, SNOMED 44054006, NDC 0002-8215-01, ICD-10 E11.9, NCT01234567, rs429358",
    "NDC code(s): 0093-1048-01, 0093-1049-05 or 0093-7214-01; SNOMED 44054006, 38341003 and 73211009",
    "$1,250,000, pi is 3.14159265, the 2019-2021 study, 500-1000 mg",
    "request 0b9f3c1e-52a7-4d1b-9c55-7e2f8a6d4410",
    "BP 120/80, pain 7/10, strength 5/5, 1/2 tablet, Norco 5/325, insulin 70/30",
    "diagnosed in 2021, worse last summer, seen yesterday, due on Monday in two weeks",
    "I may march, and stage 2 may recur",
    "an 89-year-old, O2 sat 94, temp 99 F with chills, weight is 95 kg",
    "a 100 year old house",
    f"born in {date.today().year - 89}",
    "I forgot my password, and the password is expired",
    "the secret is patience, and max_tokens=1024",
    "call getUserProfileById2FromTheCache",
]


@pytest.mark.parametrize(
    ("text", "expected"), [pytest.param(*row, id=f"{kind}-{n}") for kind in GOES for n, row in enumerate(GOES[kind])]
)
def test_an_identifier_goes(text, expected):
    assert redact_phi(text, policy=PATTERNS_ONLY) == expected


@pytest.mark.parametrize("text", STAYS)
def test_a_near_miss_stays(text):
    assert redact_phi(text, policy=PATTERNS_ONLY) == text


def test_an_identifier_goes_however_far_it_is_from_the_last():
    for text, expected in (row for rows in GOES.values() for row in rows):
        filler = "\n" + "Nothing more to say here. " * 12 + "\n"
        assert redact_phi(filler.join([text, text]), policy=PATTERNS_ONLY) == filler.join([expected, expected])


@pytest.mark.parametrize("said", ["they put me on {}", "change it to {}", "ahora son {}"])
@pytest.mark.parametrize("number", [137, 685])
def test_three_digits_stay_unless_a_code_is_spoken_of(said, number):
    assert redact_phi(said.format(number)) == said.format(number)
    assert str(number) not in redact_phi(f"the security code on the back is {number}")
