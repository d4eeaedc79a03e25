"""The public training sets, as examples. docs/tagger.md credits them."""

import csv
import json
import re
import tarfile
from collections.abc import Iterator
from pathlib import Path
from urllib.request import urlretrieve

from training.tagger.examples import ANY, NUMBERED, Example, from_spans

_POLYAI = "PolyAI-LDN/task-specific-datasets/57ec275"
FILES = {
    "restaurant8k_train_0.json": f"{_POLYAI}/span_extraction/restaurant8k/train_0.json",
    "banking_train.csv": f"{_POLYAI}/banking_data/train.csv",
    **{name: f"leondz/emerging_entities_17/e52a2d2/{name}" for name in ("wnut17train.conll", "emerging.dev.conll")},
    **{f"btc_{part}.conll": f"GateNLP/broad_twitter_corpus/0c45ef7/{part}.conll" for part in "aefg"},
    "aci_bench_train.csv": "wyim/aci-bench/b909b2b/data/challenge_data/train.csv",
}
MEDDOCAN = "meddocan_train.tar.gz"
_PLACE = "LOCATION ADDRESS FACILITY"
_OF_POSTS = {
    "PER": "PERSON",
    "person": "PERSON",
    "LOC": _PLACE,
    "location": f"{_PLACE} ORGANIZATION",
    "product": "O ORGANIZATION",
}
_OF_MEDDOCAN = {
    "NOMBRE": "PERSON",
    "TERRITORIO": "LOCATION ADDRESS",
    "CALLE": "ADDRESS",
    "FECHAS": "DATE",
    "ID": " ".join(NUMBERED),
    "CORREO": "EMAIL",
    "HOSPITAL": "FACILITY",
    "CENTRO": "FACILITY",
    "NUMERO": "PHONE",
    "INSTITUCION": "FACILITY ORGANIZATION LOCATION",
    "PAIS": "O ADDRESS LOCATION",
}
_MONTH = r"(?:jan|feb)r?uary|march|april|may|june|july|august|(?:sept|nov|dec)ember|october"
_MAY_BE_A_DATE = re.compile(rf"(?i)(?:\w+ of )?\b(?:{_MONTH})\b(?: \w+)?|\d[\d/.-]{{3,}}|\d+(?:st|nd|rd|th)")


def fetch(folder: Path) -> None:
    """Downloads the files that the folder lacks."""
    urls = {name: f"https://raw.githubusercontent.com/{path}" for name, path in FILES.items()}
    urls[MEDDOCAN] = "https://github.com/PlanTL-GOB-ES/SPACCC_MEDDOCAN/archive/783a6df.tar.gz"
    folder.mkdir(parents=True, exist_ok=True)
    for name, url in urls.items():
        if not (folder / name).exists():
            Path(urlretrieve(url)[0]).replace(folder / name)


def bookings(folder: Path) -> Iterator[Example]:
    """Restaurants and places are not labelled there, so capitalised words are left open."""
    for row in json.loads((folder / "restaurant8k_train_0.json").read_bytes()):
        text = row["userInput"]["text"]
        spans = _matches(r"(?<=[\w,] )[A-Z][\w']+|(?<= in )\w+\W*$", text, ANY) + _matches(_MAY_BE_A_DATE, text, ANY)
        for label in row.get("labels", []):
            start, end = label["valueSpan"].get("startIndex", 0), label["valueSpan"]["endIndex"]
            if label["slot"].endswith("_name"):
                spans.append((start, end, "PERSON"))
            elif label["slot"] == "date" and (date := _MAY_BE_A_DATE.search(text, start, end)):
                spans.append((*date.span(), "DATE"))
            else:
                spans.append((start, end, "O"))
        yield from_spans(text, spans)


def banking(folder: Path) -> Iterator[Example]:
    with (folder / "banking_train.csv").open(encoding="utf-8") as file:
        for text in (row["text"].strip() for row in csv.DictReader(file)):
            yield from_spans(text, _matches(_MAY_BE_A_DATE, text, ANY))


def consultations(folder: Path, names: set[str]) -> Iterator[Example]:
    """They have no labels. Only turns with no word that might be a name are taken, as text that stays."""
    with (folder / "aci_bench_train.csv").open(encoding="utf-8") as file:
        turns = [line.partition("] ")[2] for row in csv.DictReader(file) for line in row["dialogue"].splitlines()]
    for text in (re.sub(r" ([,.?!]|n't)", r"\1", turn) for turn in turns if 20 < len(turn) < 300):
        if names.isdisjoint(re.findall(r"\w+", text)) and not re.search(r"\b(?:dr|mrs?|ms|miss|dax|dragon)\b", text):
            yield from_spans(text, _matches(_MAY_BE_A_DATE, text, ANY))


def posts(folder: Path, regions: set[str]) -> Iterator[Example]:
    for path in sorted(folder.glob("*.conll")):
        for post in re.split(r"\n\s*\n", path.read_text(encoding="utf-8").strip()):
            text, entities = "", []
            for word, _, tag in (line.rpartition("\t") for line in post.splitlines()):
                is_glued = not text or text[-1] in "@#(" or re.fullmatch(r"[.,!?:;)]+|['’]\w{1,2}|n't", word)
                text += word if is_glued else f" {word}"
                if tag.startswith("I-") and entities:
                    entities[-1][1] = len(text)
                elif tag.startswith("B-"):
                    entities.append([len(text) - len(word), len(text), _OF_POSTS.get(tag[2:], ANY)])
            spans = _matches(_MAY_BE_A_DATE, text, ANY)
            spans += [(a, b, "O" if text[a:b].lower() in regions else label) for a, b, label in entities]
            spans += _matches(r"@\w+", text, "USERNAME") + _matches(r"#\w+", text, ANY)
            pieces = from_spans(text, spans + _matches(r"https?:\S+", text, "URL")).pieces
            yield Example(tuple(piece for piece in pieces if piece[1] != "URL") or pieces)


def case_reports(folder: Path) -> Iterator[Example]:
    """A sentence at a time."""
    with tarfile.open(folder / MEDDOCAN) as archive:
        members = (each for each in archive if each.isfile() and "corpus/train/brat/" in each.name)
        files = {each.name: archive.extractfile(each).read().decode() for each in members}
    for name in sorted(name for name in files if name.endswith(".txt")):
        text, spans = files[name], []
        for line in files[name.removesuffix("txt") + "ann"].splitlines():
            kind, start, end = line.split("\t")[1].split()
            is_year = kind == "FECHAS" and re.fullmatch(r"(?:año )?(?:de )?\d{4}", text[int(start) : int(end)])
            spans.append((int(start), int(end), "O" if is_year else _OF_MEDDOCAN.get(kind.split("_")[0], "O")))
        for sentence in re.finditer(r"\w.*?(?:(?<=[a-z]{4}\.)(?= [A-Z][a-z]* [a-z])|$)", text, re.MULTILINE):
            start, end = sentence.span()
            own = [
                (max(a, start) - start, min(b, end) - start, label) for a, b, label in spans if a < end and b > start
            ]
            yield from_spans(sentence[0], own)


def _matches(pattern: str | re.Pattern[str], text: str, label: str) -> list[tuple[int, int, str]]:
    return [(*match.span(), label) for match in re.finditer(pattern, text)]
