"""Words that are not identifiers, though a model may take them for names. An underscore joins a phrase."""

import re
from importlib.resources import files


def _read(name: str) -> frozenset[str]:
    lines = files(__name__).joinpath(f"{name}.txt").read_text(encoding="ascii").splitlines()
    return frozenset(word.replace("_", " ") for line in lines if not line.startswith("#") for word in line.split())


GRAMMAR = _read("grammar")
EPONYMS = _read("eponyms")
EPONYM_NOUNS = _read("eponym_nouns")
NAMESAKES = _read("namesakes")
PRODUCTS = _read("products")
STATES = _read("states")
REGIONS = _read("regions") | STATES
_EVERYDAY = _read("everyday")
_MEDICAL = _read("clinical") | _read("medicines")

# The stems of generic drug names, and the endings of medical words.
_MEDICAL_ENDING = re.compile(
    r"""[a-z]{2,}(?: [iuo]mab|[aei]nib|[aei]rib|ciclib|zomib|coxib|a?pril|sartan|statin|[oai]lol|dipine|azole|cillin
      |[mr]ycin|micin|cycline|oxacin|penem|[aeiou]vir|gliptin|gliflozin|glutide|patide|glitazone|formin|xaban|gatran
      |parin|grel|thiazide|semide|tidine|setron|triptan|gepant|azepam|zolam|oxetine|faxine|alopram|triptyline|pramine
      |apine|idone|peridol|azine|caine|codone|morphone|profen|fenac|[sn]olone|[ai]sone|sonide|terol|tropium|lukast
      |dronate|platin|taxel|rubicin|citabine|lutamide|afil|osin|prost|fibrate|fungin|ercept|acept|poetin|grastim|amine
      |itis|osis|iasis|a?emia|opathy|ectomy|otomy|ostomy|plasty|scopy|graphy|ogram|ology|ologist|algia|uria|penia
      |plasia|trophy|plegia|pnea|rrhea|cardia|carcinoma|blastoma|cytoma|coccus|bacter|virus|therapy|iatric|iatry )s?""",
    re.VERBOSE,
)
_ENDINGS = re.compile(r"(?:s|es|ed|d|ing|ly)$")


def is_medical(word: str) -> bool:
    return word in _MEDICAL or word.removesuffix("s") in _MEDICAL or bool(_MEDICAL_ENDING.fullmatch(word))


def is_everyday(word: str) -> bool:
    if word in GRAMMAR or word in _EVERYDAY:
        return True
    stem = _ENDINGS.sub("", word)
    return len(stem) > 3 and (stem in _EVERYDAY or f"{stem}e" in _EVERYDAY)
