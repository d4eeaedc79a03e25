"""Telling Parkinson's disease from Mr. Parkinson, and Ruby the language from Ruby the niece."""

from adk_memory.privacy.recognizers.reading import Reading
from adk_memory.privacy.recognizers.rules import pattern, words
from adk_memory.privacy.vocabulary import EPONYM_NOUNS, EPONYMS, GRAMMAR, NAMESAKES, is_medical

# A person can have a score, a test or a diet. These nouns alone show that an unlisted name is a term.
_ONLY_TERMS = words(
    """syndrome disease criteria classification reflex maneuver manoeuvre phenomenon triad palsy virus chromosome wort
    equation formula catheter lymphoma sarcoma encephalitis terrier retriever shepherd style sauce dressing"""
)
# Conditions that people call by the name alone: "she has Addison's".
_CONDITIONS = words(
    """addison barrett behcet bell cushing down duchenne dupuytren ewing gehrig gilbert graves hashimoto hodgkin
    huntington kaposi kawasaki marfan meniere paget parkinson peyronie raynaud sjogren turner wegener wernicke wilson"""
)
_QUALIFIERS = words("risk ankle knee head spine fall stool sleep spotted depression performance mountain rating pain")
_DESCRIBED = pattern(
    r"""\b(?: an?|the|his|her|their|my|positive|negative|high|low|elevated|normal|abnormal|modified|revised|total
            | underwent|post|s/p|using|calculate|increased?|recent|current|no|in|of ) \s\Z"""
)
_DIAGNOSED = pattern(
    r"""\b(?: has|have|had|having|got|with|w/|of|h/o|hx|dx|for|from|non|early|onset|advanced|stage|severe|mild|suspected
            | possible|known|treat\w*|manag\w+|develop\w*|about|and|or|in|my|his|her ) :? [\s-]\Z | (?:\A|[,:(/]\s?)\Z"""
)
_OWNS_SOMETHING = pattern(
    r"""'?s? \s (?: wife|husband|son|daughter|mother|father|mom|dad|sister|brother|friend|kids?|teacher|house|place|office
                  | car|dog|cat|phone|number|birthday|party|wedding|room|name|address|chart|appointment|e-?mail )\b"""
)
_USED_AS_A_VERB = pattern(r"\s(?:sign|test|score|grade|study|line|rule|repair)\s(?:the|an?|it|up|off|his|her|my|him)\b")
_MEASURED = pattern(
    r"\s(?:of\s|is\s|was\s)?(?:\d{1,2}\b(?![\s-]?y)|[ivx]{2,3}\b|positive|negative|placed|removed|inserted)"
)
_HANDLED = pattern(
    r"""\b(?: us(?:e[sd]?|ing)|tak(?:es?|ing)|took|prescribed|start(?:ed)?|stop(?:ped)?|tried|on|in|an?|the|my|his|her|our
            | new|old|learn(?:ing|ed)?|writ(?:e|es|ing)|prefers?|install(?:ed)?|run(?:s|ning)?|play(?:s|ed|ing)?
            | driv(?:es?|ing)|switch(?:ed|ing)?\sto|allergic\sto|history\sof|hx\sof|positive|negative|prior ) \s\Z"""
)
_HAS_A_PART = pattern(
    r"\s(?:\d|on\srails|app|code|script|server|cluster|topic|pipeline|project|version|api|developer|guidelines?|daily)"
)


def names_a_thing(reading: Reading, first: int, last: int) -> bool:
    """Whether these words, which look like a name, are used as the name of a condition, a method or a product."""
    names = [word for word in reading.words[first : last + 1] if not is_medical(word.lower)]
    names = [word for word in names if word.lower not in EPONYM_NOUNS and word.lower not in _QUALIFIERS] or names
    listed = all(word.lower in EPONYMS for word in names)
    before, after = reading.before(first), reading.after(last)
    possessive = after[:2].lower() in ("'s", "' ")
    noun = _noun(reading, first, last)

    if noun and not _USED_AS_A_VERB.match(after):
        if listed:
            return True
        # "Marla Okonkwo" has a space; a pair of discoverers has a hyphen. Places may have either.
        one_name = all(word.gap == "-" for word in names[1:]) or names[0].verdict.person < 0.5
        if noun == "wort" or (one_name and possessive and noun in _ONLY_TERMS and _is_diagnosis(before, noun)):
            return True
        if one_name and not possessive and (noun in _ONLY_TERMS or _DESCRIBED.search(before)):
            return True
    if _OWNS_SOMETHING.match(after):
        return False
    if listed and names and _stands_alone(reading, first, last, possessive):
        return True
    if first == last and reading.lower(first) in NAMESAKES:
        return bool(
            reading.is_acronym(first)
            or _HANDLED.search(before)
            or _HAS_A_PART.match(after)
            or _among_terms(reading, first)
        )
    return False


def _noun(reading: Reading, first: int, last: int) -> str | None:
    """The noun that the name leads up to, as in "Framingham risk score". The model may have made it part of the name."""
    for index in range(max(first + 1, last), min(last + 5, len(reading.words))):
        word = reading.words[index]
        if word.gap.lower() not in (" ", "-", "'s ", "' "):
            return None
        for noun in (word.lower, word.lower.removesuffix("s")):
            if noun in EPONYM_NOUNS or noun in _ONLY_TERMS:
                return noun
        qualifies = word.lower in _QUALIFIERS or word.lower in EPONYMS or is_medical(word.lower)
        if index > last and (word.lower in GRAMMAR or not (qualifies or reading.stands_out(index))):
            return None
    return None


def _is_diagnosis(before: str, noun: str) -> bool:
    return noun not in ("disease", "catheter", "lymphoma", "style") or before.lower().endswith(
        ("has ", "with ", "had ")
    )


def _stands_alone(reading: Reading, first: int, last: int, possessive: bool) -> bool:
    """ "has Parkinson's", "Gleason 7", "a Foley", "Guillain-Barre"."""
    name, before = reading.lower(last), reading.before(first)
    if last > first and name not in _CONDITIONS:
        hyphenated = all(word.gap == "-" for word in reading.words[first + 1 : last + 1])
        return hyphenated or any(word.verdict.rare for word in reading.words[first : last + 1])
    if name in _CONDITIONS and (possessive or name == "graves"):
        return bool(_DIAGNOSED.search(before)) or is_medical(reading.lower(last + 1))
    if name.removesuffix("s") in _CONDITIONS and before.lower().endswith(("has ", "have ", "diagnosed with ", "non-")):
        return True
    return not possessive and bool(
        _MEASURED.match(reading.after(last))
        or before.lower().endswith((" a ", " the ", "positive ", "negative ", " his ", " her ", "s/p "))
    )


def _among_terms(reading: Reading, index: int) -> bool:
    """ "Python, Ruby and Go"."""
    nearby = [*reading.words[max(0, index - 2) : index], *reading.words[index + 1 : index + 3]]
    in_a_list = {reading.lower(index - 1), reading.lower(index + 1)} & {"and", "or", "vs"}
    return bool(in_a_list or reading.after(index, 1) == ",") and any(
        word.is_term and reading.words[index].capitalised == word.capitalised for word in nearby
    )
