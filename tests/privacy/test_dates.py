"""What the model is told of a date. The people are made up."""

import re
from datetime import date

import pytest

from adk_memory import PrivacyPolicy
from adk_memory.privacy import dates
from adk_memory.privacy.keys import Key
from adk_memory.privacy.redaction import Redactor
from adk_memory.privacy.veil import Veil

TODAY = date(2027, 1, 5)


def veil(scope="n", **policy):
    return Veil(Redactor(key=Key("k" * 32), policy=PrivacyPolicy(**policy)), scope, TODAY)


@pytest.mark.parametrize(
    ("value", "hints"),
    [
        ("January 08", ["Friday, in 3 days"]),
        ("the 4th of Jan", ["Monday, yesterday"]),
        ("twenty-first of January", ["Thursday, in 16 days"]),
        ("21 de enero de 2027", ["Thursday, in 16 days"]),
        ("2027年1月21日", ["Thursday, in 16 days"]),
        ("2027-01-08T16:05:00-05:00", ["Friday 16:05 -0500, in 3 days"]),
        ("feb 12", ["Friday, in over a month, day +38"]),
        ("2031-05-02T08:30", ["Friday 08:30, in about 4 years, day +1578"]),
        ("1/2/27", ["Saturday, 3 days ago", "Monday, in 27 days"]),
        ("14th", ["Thursday, in 9 days", "Monday, 22 days ago"]),
        ("9 September", ["Thursday, in about 8 months, day +247", "Wednesday, about 4 months ago, day -118"]),
        ("June 4-6, 2027", ["in about 4 months"]),
        ("March 2024", ["2 years ago"]),
        ("3/14/58", ["68 years ago"]),
        ("2 May 1920", ["over 89 years ago"]),
        ("March", []),
        ("31/31/2020", []),
    ],
)
def test_each_reading_has_its_hint(value, hints):
    assert [each.hint(TODAY, 0) for each in dates.readings(value, TODAY)] == hints


def test_far_dates_keep_their_order_and_intervals_but_not_their_place():
    days, firsts = [{"date": each} for each in ["2024-03-09", "2024-03-02", "2024-04-01"]], set()
    for user in "abcdefgh":
        first, *others = map(int, re.findall(r"day (-\d+)", str(veil(user).value(days))))
        assert [each - first for each in others] == [-7, 23]
        firsts.add(first)
    assert len(firsts) > 2


def test_each_reading_of_an_unclear_date_has_a_tag_unless_another_date_settles_it():
    shown = (one := veil()).text("Seen on 11/12/2026.")
    assert list(map(one.restorer.restore, re.findall(r"\[\w+\]", shown))) == ["11/12/2026", "2026-11-12", "2026-12-11"]
    assert one.restorer.restore(shown) == "Seen on 11/12/2026."
    assert "(Friday, 25 days ago)" in veil().text("Seen on 11/12/2026 and on 23/12/2026.")


def test_a_birth_may_be_of_either_century():
    assert re.search("this century is .*under 2 years ago.*last century is .*over 89", veil().text("DOB 6/20/26"))


@pytest.mark.parametrize(
    ("text", "lead"),
    [
        ("She was born on 3 May 2020. We came on 4 June 2026.", ""),
        ("3 May 2020 is her birthday. We came on 4 June 2026.", ""),
        ("D.O.B. 3 May 2020, seen 4 June 2026", ""),
        ("visit,dob\n4 June 2026,3 May 2020\n4 June 2026,3 May 2020", ""),
        ('{"birthDate": "3 May 2020", "seen": "4 June 2026"}', ""),
        ("3 May 2020, and we came on 4 June 2026", "What is her date of birth?"),
        ("4 June 2026", "I have your date of birth. When did you come?"),
        ("Marla Okonkwo, 3 May 1961. On birth control since 4 June 2026.", ""),
        ("Her birthday is 3 May. We came on 4 June 2026.", ""),
    ],
)
def test_visible_dates_leave_out_a_birth(text, lead):
    shown = veil(visible={"DATE"}).text(text, lead)
    assert "4 June 2026" in shown
    assert not re.search("3 May|day -|[a-z]day,", shown)


def test_a_birth_stays_hidden_in_another_spelling():
    (one := veil(visible={"DATE"})).value({"dob": "2020-05-03"})
    assert "May" not in one.text("The form says 3 May 2020.")
