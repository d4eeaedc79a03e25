"""Numbers as a transcript spells them."""

import random

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_ORDINALS = {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth", "nine": "ninth"}


def number(n: int) -> str:
    if n >= 100:
        return f"{_SMALL[n // 100]} {f'oh {number(n % 100)}' if n % 100 < 10 else number(n % 100)}"
    return _SMALL[n] if n < 20 else f"{_TENS[n // 10 - 2]} {_SMALL[n % 10]}".removesuffix(" zero")


def ordinal(n: int) -> str:
    *head, last = number(n).split()
    return " ".join([*head, _ORDINALS.get(last) or f"{last.replace('ty', 'tie').replace('lve', 'lf')}th"])


def year(n: int) -> str:
    return f"two thousand and {number(n % 100)}" if 2000 <= n < 2010 else f"nineteen {number(n % 90 + 10)}"


def digits(text: str, rng: random.Random) -> str:
    """Each digit as a word. Letters stay together or are spelled."""
    zero, between = rng.choice(["zero", "oh"]), rng.choice(["", " "])
    spelled = (f" {_SMALL[int(c)].replace('zero', zero)} " if c.isdigit() else c + between for c in text)
    return " ".join("".join(spelled).replace("-", rng.choice([",", " "])).split()).replace(" ,", ",")
