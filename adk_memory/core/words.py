"""Text to keywords, the same way for memories and queries."""

import re
import threading

import regex
import Stemmer

from adk_memory.privacy.placeholders import fold

STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being both but by can could d did
    do does doing done don for from had has have having he her here hers herself him himself his how i if in into is
    it its itself just ll m may me might more most much my myself of off on once only or other our ours out over own
    re s same shall she should so some such t than that the their theirs them themselves then there these they this
    those through to too under until up us ve very was we were what when where which while who whom whose why will
    with would you your yours yourself""".split()  # noqa: SIM905 - prose is easier to scan than quotes
)

# The stemmer knows only regular endings, and people ask "did she buy" about "I bought".
_FORMS = """become became, begin began begun, break broke broken, bring brought, build built, buy bought, catch caught,
    child children, choose chose chosen, come came, draw drew drawn, drink drank drunk, drive drove driven,
    eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, fly flew flown, foot feet,
    forget forgot forgotten, get got gotten, give gave given, go went gone goes, grow grew grown, hear heard,
    hold held, keep kept, know knew known, lose lost, make made, man men, meet met, pay paid, ride rode ridden,
    run ran, say said, see saw seen, sell sold, send sent, shoot shot, sing sang sung, sit sat, sleep slept,
    speak spoke spoken, spend spent, steal stole stolen, swim swam swum, take took taken, teach taught, tell told,
    think thought, throw threw thrown, tooth teeth, wake woke woken, wear wore worn, win won, woman women,
    write wrote written"""
_IRREGULAR = {form: forms[0] for forms in map(str.split, _FORMS.split(",")) for form in forms[1:]}
PAST_FORMS = frozenset({*_IRREGULAR, "had", "was", "been", "did"})

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTERS = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]++"
_TOKEN = regex.compile(rf"(?V1)(?P<unspaced>[{_UNSPACED}]+)|{_LETTERS}(?:[./-]{_LETTERS})*+")
_JOINER = re.compile(r"[./-]")
_DIGIT = re.compile(r"\d")
_WORD_ALONE = regex.compile(r"[\p{Han}\p{Hangul}]")
_DECIMAL = re.compile(r"\d+\.\d+[a-z]*")

_SENTENCE_BREAK = re.compile(r"(?<=[.!?])(?<!\b[DM]r\.)(?<!\bMrs\.)(?<!\b\d\.)\s|(?<=[。！？])|\n")
_CLAUSE_BREAK = re.compile(r",? (?:and|but|so|because|since|as) (?=(?:I|i|we|my)\b)|[,;] (?=(?:I|i|we|my)\b)")

_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()


def split_words(text: str) -> list[str]:
    """The words of a text, folded. A code such as E11.9 counts whole as well as in parts."""
    words: list[str] = []
    for token in _TOKEN.finditer(fold(text)):
        run = token[0]
        if token["unspaced"]:
            # Without spaces to go by, every pair of characters is a word.
            words += [run[at : at + 2] for at in range(len(run) - 1)] + _WORD_ALONE.findall(run)
        elif _DECIMAL.fullmatch(run):  # 2.5 is neither 25 nor 5.
            words.append(run)
        elif len(parts := _JOINER.split(run)) > 1 and _DIGIT.search(run):
            words += [*parts, "".join(parts)]
        else:
            words += parts
    return words


def sentences(text: str) -> list[str]:
    return [each for piece in _SENTENCE_BREAK.split(text) if (each := piece.strip())]


def clauses(text: str) -> list[str]:
    """The sentences, of which a long one is cut where a new statement may begin."""
    return [part for each in sentences(text) for part in (_CLAUSE_BREAK.split(each) if len(each) > 100 else [each])]


def telling_stems(text: str) -> set[str]:
    return {stem(word) for word in split_words(text) if word not in STOP_WORDS}


def stem(word: str) -> str:
    with _stemmer_lock:
        return str(_stemmer.stemWord(_IRREGULAR.get(word, word)))


# Words of asking and of time. They count in the ranking, but sharing one does not make a memory related.
VAGUE = frozenset(
    stem(word)
    for word in """ago ask best chat conversation day discuss earlier explain get go good happen hello help hi know
    last like make many mention month need new no not now ok one past please previous recent remember remind say
    talk tell thanks thing think time today two use user want way week work year yes yesterday""".split()  # noqa: SIM905
)
