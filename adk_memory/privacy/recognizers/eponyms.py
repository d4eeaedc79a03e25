"""Telling Parkinson's disease from Mr. Parkinson, and Ruby the language from Ruby the niece."""

from collections.abc import Sequence

from adk_memory.privacy.recognizers.reading import Reading, Word
from adk_memory.privacy.recognizers.rules import pattern, words
from adk_memory.privacy.vocabulary import EPONYM_NOUNS, EPONYMS, GRAMMAR, NAMESAKES, is_medical

# Nobody owns one of these, so even "Marla's syndrome" would be a term.
_UNOWNED_NOUNS = words(
    """syndrome criteria classification reflex maneuver manoeuvre phenomenon triad palsy chromosome wort equation
    formula sign law terrier retriever shepherd style sauce"""
)
# These follow a patient's or a town's name as easily as a discoverer's.
_WEAK_NOUNS = words(
    """approach area assessment bag block body bodies cell chart class diet exam examination exercise line monitor
    operation pattern point position procedure protocol reaction repair status study surgery system test trial type"""
)
_NAMED_METHODS = words("assessment diet operation procedure protocol repair study test trial")
_NOUNS = EPONYM_NOUNS | _UNOWNED_NOUNS | _WEAK_NOUNS
_QUALIFIERS = words(
    "risk ankle knee head spine fall stool sleep spotted performance mountain rating pain quality and b en y"
)
# Conditions that people call by the name alone: "she has Addison's".
_CONDITIONS = words(
    """addison barrett behcet bell cushing down duchenne dupuytren ewing gehrig gilbert graves hashimoto hodgkin
    huntington kaposi kawasaki marfan meniere paget parkinson peyronie raynaud sjogren turner wegener wernicke wilson"""
)

_DESCRIBED = pattern(
    r"""\b(?: an?|the|his|her|their|my|positive|negative|high|low|elevated|normal|abnormal|modified|revised
            | underwent|post|s/p|using ) [\s-]\Z"""
)
_ANATOMY = pattern(r"\b(?:tetralogy|loop|circle|sphincter|bundle|islets?|pouch|ampulla|ligament|foramen)\sof\s\Z")
_ADDRESSED = pattern(r"\b(?:gave|give|told|tell|did|does|will|can|could|let|have|make|help|sent|send|show|at|pt)\s\Z")
_DIAGNOSED = pattern(r"\b(?:has|have|had|got|diagnosed\swith|(?:history|hx)\sof|h/o|non|suspected)[\s-]\Z")
_DISCUSSED = pattern(
    r"""\b(?: with|w/|of|hx|dx|for|from|early|onset|advanced|stage|severe|mild|possible|known|treat\w*|manag\w+
            | develop\w*|about|and|or|in|my|his|her ) :? [\s-]\Z | (?:\A|[,:(/]\s?)\Z"""
)
_OWNS_SOMETHING = pattern(
    r"""'?s? \s (?: wife|husband|son|daughter|mother|father|mom|dad|sister|brother|friend|kids?|teacher|family|house
                  | place|office|car|dog|cat|phone|number|birthday|party|wedding|room|name|address|appointment )\b"""
)
_USED_AS_A_VERB = pattern(r"\s(?:sign|test|score|grade|study|rule|point)\s(?:the|an?|it|up|out|off|his|her|my|him)\b")
_MEASURED = pattern(
    r"""\s (?: (?:of\s)? (?:\d{1,2}\b(?![\s/-]?[ymf\d])|[ivx]{2,3}\b) | positive | negative
             | (?:placed|removed|inserted)(?!\s(?:the|an?|his|her|my|it)\b) )"""
)
_HANDLED = pattern(
    r"""\b(?: us(?:e[sd]?|ing)|tak(?:es?|ing)|prescribed|start(?:ed)?|stop(?:ped)?|tried|on|in|an?|the|my|his|her|our
            | new|old|learn(?:ing|ed)?|writ(?:e|es|ing)|prefers?|install(?:ed)?|run(?:s|ning)?|play(?:s|ed|ing)?
            | driv(?:es?|ing)|switch(?:ed|ing)?\s(?:to|from)|allergic\sto|(?:history|hx)\sof|positive|negative|prior
          ) \s\Z"""
)
_HAS_A_PART = pattern(
    r"\s(?:\d+\s?mg|on\srails|app|code|script|server|cluster|pipeline|project|version|api|developer|guideline|daily)"
)


def names_a_thing(reading: Reading, first: int, last: int) -> bool:
    """Whether these words, which look like a name, are used as the name of a condition, a method or a product."""
    run = reading.words[first : last + 1]
    names = [word for word in run if not _is_noun_or_qualifier(word.lower)] or run
    after = reading.after(last)
    noun = None if _USED_AS_A_VERB.match(after) else _noun(reading, first, last)
    if noun and _leads_a_term(reading, first, last, names, noun):
        return True
    if _OWNS_SOMETHING.match(after):
        return False
    if first == last and _ANATOMY.search(reading.before(first)):
        return True
    if _is_listed(names) and _stands_alone(reading, first, last):
        return True
    return first == last and reading.lower(first) in NAMESAKES and _is_used_as_a_product(reading, first)


def _is_noun_or_qualifier(word: str) -> bool:
    return word in _NOUNS or word in _QUALIFIERS or is_medical(word)


def _is_one_name(names: Sequence[Word]) -> bool:
    """A patient's names have a space between them; a pair of discoverers has a hyphen."""
    return all(word.gap == "-" for word in names[1:])


def _is_listed(names: Sequence[Word]) -> bool:
    if " ".join(word.lower for word in names) in EPONYMS:
        return True
    return all(word.lower in EPONYMS for word in names) and (_is_one_name(names) or names[0].verdict.rare)


def _is_possessive(reading: Reading, index: int) -> bool:
    return reading.after(index, 2).lower() in ("'s", "' ")


def _noun(reading: Reading, first: int, last: int) -> str | None:
    """The noun that the name leads up to, as in "Framingham risk score". The model may have put it in the name."""
    for index in range(max(first + 1, last), min(last + 5, len(reading.words))):
        word = reading.words[index]
        if index > last and word.gap.lower() not in (" ", "-", "'s ", "' "):
            return None
        for noun in (word.lower, word.lower.removesuffix("s")):
            if noun in _NOUNS:
                return noun
        qualifies = _is_noun_or_qualifier(word.lower) or word.lower in EPONYMS or reading.stands_out(index)
        if index > last and (not qualifies or (word.lower in GRAMMAR and reading.lower(index + 1) not in EPONYMS)):
            return None
    return None


def _leads_a_term(reading: Reading, first: int, last: int, names: Sequence[Word], noun: str) -> bool:
    before = reading.before(first)
    possessive = _is_possessive(reading, last) or any(word.gap == "'s " for word in reading.words[first + 1 : last + 1])
    described = bool(_DESCRIBED.search(before))
    single = _is_one_name(names) or names[0].verdict.person < 0.5
    if noun in _WEAK_NOUNS:
        if _is_listed(names):
            spelled_out = reading.lower(last + 1) not in (noun, f"{noun}s") and not possessive
            return (
                names[0].verdict.rare
                or names[-1].lower in _CONDITIONS
                or (noun != "area" and (described or spelled_out))
            )
        return noun in _NAMED_METHODS and single and not possessive and (described or reading.is_acronym(first))
    if _is_listed(names) or noun == "wort":
        return True
    if not single:
        return all(word.lower in EPONYMS for word in names) and (noun in _UNOWNED_NOUNS or not possessive)
    if possessive:
        return noun in _UNOWNED_NOUNS or described or bool(_DIAGNOSED.search(before)) or before.endswith("with ")
    return not _ADDRESSED.search(before)


def _stands_alone(reading: Reading, first: int, last: int) -> bool:
    """As in: has Parkinson's, Gleason 7, a Foley, Guillain-Barre."""
    name, before, following = reading.lower(last), reading.before(first), reading.lower(last + 1)
    if last > first and name not in _CONDITIONS:
        return any(word.verdict.rare for word in reading.words[first : last + 1])
    if name.removesuffix("s") in _CONDITIONS or name in _CONDITIONS:
        if _DIAGNOSED.search(before):
            return True
        if _is_possessive(reading, last):
            return bool(_DISCUSSED.search(before)) or is_medical(following)
        if name.endswith("s") and (is_medical(following) or is_medical(reading.lower(first - 1))):
            return True
    if _is_possessive(reading, last):
        return False
    is_the_noun = not reading.continues(last + 1) or following in GRAMMAR or following.endswith("ed")
    return bool(_MEASURED.match(reading.after(last)) or (_DESCRIBED.search(before) and is_the_noun))


def _is_used_as_a_product(reading: Reading, index: int) -> bool:
    if reading.is_acronym(index) or _HANDLED.search(reading.before(index)) or _HAS_A_PART.match(reading.after(index)):
        return True
    # In a list with other products: "Python, Ruby and Go".
    nearby = [*reading.words[max(0, index - 2) : index], *reading.words[index + 1 : index + 3]]
    listed = {reading.lower(index - 1), reading.lower(index + 1)} & {"and", "or", "vs"} or reading.after(
        index, 1
    ) == ","
    return bool(listed) and any(
        word.is_term and word.capitalised == reading.words[index].capitalised for word in nearby
    )
