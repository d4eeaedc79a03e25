"""The public training sets, as examples. docs/tagger.md credits them."""

import csv
import json
import re
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from urllib.request import urlretrieve

from training.tagger.examples import ANY, NUMBERED, Example, from_spans

_POLYAI = "PolyAI-LDN/task-specific-datasets/57ec275"
_CHATS = "Synthetic-Persona-Chat"
FILES = {
    "restaurant8k_train_0.json": f"{_POLYAI}/span_extraction/restaurant8k/train_0.json",
    "banking_train.csv": f"{_POLYAI}/banking_data/train.csv",
    **{name: f"leondz/emerging_entities_17/e52a2d2/{name}" for name in ("wnut17train.conll", "emerging.dev.conll")},
    **{f"btc_{part}.conll": f"GateNLP/broad_twitter_corpus/0c45ef7/{part}.conll" for part in "aefg"},
    "aci_bench_train.csv": "wyim/aci-bench/b909b2b/data/challenge_data/train.csv",
    "persona_chat_valid.csv": f"google-research-datasets/{_CHATS}/1f367a0/data/{_CHATS}_valid.csv",
}
MEDDOCAN, MEMORA = "meddocan_train.tar.gz", "Memora/data/weekly/*/conversations/*.json"
MASC, EUROPARL = "masc_tagged.zip", "europarl_raw.zip"
HELD_OUT = ("emerging.dev.conll",)
"""YouTube comments. The other posts are tweets, so these tell how it does on a source that it never saw."""
PLACE = "LOCATION ADDRESS FACILITY"
_OF_POSTS = {
    "PER": "PERSON",
    "person": "PERSON",
    "LOC": PLACE,
    "location": f"{PLACE} ORGANIZATION",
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
_MONAT = r"(?:\d+\. )?\b(?:Januar|Februar|März|April|Mai|Ju[nl]i|August|(?:Septem|Okto|Novem|Dezem)ber)\b"
_OFFICES = ("Präsid", "Kommiss", "Ratspräs", "Abgeord", "Kolleg")
_SOMEONE = rf"\b[Ee]r\b|\b(?:Herrn?|Frau) (?!{'|'.join(_OFFICES)})[A-Z]\w+(?= [a-z])"
_LAND = r"(?:(?<=\bin )|(?<=\baus )|(?<=\bvon )|(?<=\bnach ))(?:Europa|[A-Z]\w+(?:land|kreich|rreich|an?nien|alien))\b"
MAY_BE_A_DATE = re.compile(rf"(?i)(?:\w+ of )?\b(?:{_MONTH})\b(?: \w+)?|\d[\d/.-]{{3,}}|\d+(?:st|nd|rd|th)")


def fetch(folder: Path) -> None:
    """Downloads the files that the folder lacks."""
    urls = {name: f"https://raw.githubusercontent.com/{path}" for name, path in FILES.items()}
    urls[MEDDOCAN] = "https://github.com/PlanTL-GOB-ES/SPACCC_MEDDOCAN/archive/783a6df.tar.gz"
    for name in (MASC, EUROPARL):
        urls[name] = f"https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/{name}"
    folder.mkdir(parents=True, exist_ok=True)
    for name, url in urls.items():
        if not (folder / name).exists():
            Path(urlretrieve(url)[0]).replace(folder / name)


def bookings(folder: Path) -> Iterator[Example]:
    """Restaurants and places are not labelled there, so capitalised words are left open."""
    for row in json.loads((folder / "restaurant8k_train_0.json").read_bytes()):
        text = row["userInput"]["text"]
        spans = matches(r"(?<=[\w,] )[A-Z][\w']+|(?<= in )\w+\W*$", text, ANY) + matches(MAY_BE_A_DATE, text, ANY)
        for label in row.get("labels", []):
            start, end = label["valueSpan"].get("startIndex", 0), label["valueSpan"]["endIndex"]
            if label["slot"].endswith("_name"):
                spans.append((start, end, "PERSON"))
            elif label["slot"] == "date" and (date := MAY_BE_A_DATE.search(text, start, end)):
                spans.append((*date.span(), "DATE"))
            else:
                spans.append((start, end, "O"))
        yield from_spans(text, spans)


def banking(folder: Path) -> Iterator[Example]:
    with (folder / "banking_train.csv").open(encoding="utf-8") as file:
        for text in (row["text"].strip() for row in csv.DictReader(file)):
            yield from_spans(text, matches(MAY_BE_A_DATE, text, ANY))


def consultations(folder: Path, names: set[str]) -> Iterator[Example]:
    """They have no labels. Only turns with no word that might be a name are taken, as text that stays."""
    with (folder / "aci_bench_train.csv").open(encoding="utf-8") as file:
        turns = [line.partition("] ")[2] for row in csv.DictReader(file) for line in row["dialogue"].splitlines()]
    for text in (re.sub(r" ([,.?!]|n't)", r"\1", turn) for turn in turns if 20 < len(turn) < 300):
        if names.isdisjoint(re.findall(r"\w+", text)) and not re.search(r"\b(?:dr|mrs?|ms|miss|dax|dragon)\b", text):
            yield from_spans(text, matches(MAY_BE_A_DATE, text, ANY))


def posts(folder: Path, regions: set[str], *, held_out: bool = False) -> Iterator[Example]:
    for path in sorted(path for path in folder.glob("*.conll") if (path.name in HELD_OUT) == held_out):
        for post in re.split(r"\n\s*\n", path.read_text(encoding="utf-8").strip()):
            text, entities = "", []
            for word, _, tag in (line.rpartition("\t") for line in post.splitlines()):
                is_glued = not text or text[-1] in "@#(" or re.fullmatch(r"[.,!?:;)]+|['’]\w{1,2}|n't", word)
                text += word if is_glued else f" {word}"
                if tag.startswith("I-") and entities:
                    entities[-1][1] = len(text)
                elif tag.startswith("B-"):
                    entities.append([len(text) - len(word), len(text), _OF_POSTS.get(tag[2:], ANY)])
            spans = matches(MAY_BE_A_DATE, text, ANY)
            spans += matches(r"#\w+", text, "O" if path.name.startswith("btc") else ANY)  # WNUT passes over them.
            spans += [(a, b, "O" if text[a:b].lower().lstrip("#") in regions else label) for a, b, label in entities]
            spans += matches(r"(?i)\b(?:mrs?|ms|dr)\b\.? ", text, "O") + matches(r"@\w+", text, "USERNAME")
            pieces = from_spans(text, spans + matches(r"https?:\S+", text, "URL")).pieces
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


def debates(folder: Path, towns: set[str]) -> Iterator[Example]:
    """German, which capitalises every noun. A word that somewhere follows an article is taken to be no name.

    "Er" and countries are labelled as a person and as places, so each example must be recast.
    """
    with zipfile.ZipFile(folder / EUROPARL) as archive:
        whole = "\n".join(archive.read(name).decode() for name in sorted(archive.namelist()) if name.endswith(".de"))
    whole = re.sub(r" (?=[.,!?:;)])|(?<=\() ", "", whole)
    common = set(re.findall(r"\b(?:de[mnrs]|die|das|k?eine?[mnrs]?|im|zu[mr]|diese[mnrs]?) ([A-ZÄÖÜ]\w+)", whole))
    common |= {word.title() for word in re.findall(r"\b[a-zäöü]+", whole)}

    def label(word: re.Match[str]) -> str:
        if word["title"]:
            return "O" if word["word"].startswith(_OFFICES) else ANY if word["word"] in common else "PERSON"
        return "O" if word["word"] in common else "LOCATION" if word["at"] and word["word"] in towns else ANY

    common, pattern = common - towns, r"(?:(?P<title>(?:Herrn?|Frau) )|(?P<at>\b(?:in|aus) ))?(?P<word>[A-ZÄÖÜ]\w+)"
    for text in (line for line in whole.splitlines() if 20 < len(line) < 160):
        spans = [(*word.span("word"), label(word)) for word in re.finditer(pattern, text)]
        spans += matches(_SOMEONE, text, "PERSON") + matches(_LAND, text, "LOCATION")
        yield from_spans(text, spans + matches(_MONAT, text, ANY))


def prose(folder: Path) -> Iterator[str]:
    """MASC's blogs, mail, letters, news, fiction and speech, a sentence at a time. It has no labels for names."""
    with zipfile.ZipFile(folder / MASC) as archive:
        for name in sorted(name for name in archive.namelist() if re.search(r"/(?:spoken|written)/.+txt$", name)):
            for line in archive.read(name).decode(errors="ignore").splitlines():
                words = " ".join(word.rpartition("_")[0] for word in line.split())
                yield re.sub(r" (?=[.,!?:;)%]|['’]\w{1,2}\b|n['’]t)|(?<=[($]) ", "", words)


def chats(folder: Path) -> Iterator[str]:
    """Model-made turns, between two people and with an assistant. They have no labels either."""
    with (folder / "persona_chat_valid.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            yield from (line.partition(": ")[2] for line in row["Best Generated Conversation"].splitlines())
    for session in (json.loads(path.read_bytes()) for path in folder.glob(MEMORA)):
        if session["persona"] != "sales_manager":
            yield from (turn["message"] for turn in session["conversation"])


def matches(pattern: str | re.Pattern[str], text: str, label: str) -> list[tuple[int, int, str]]:
    return [(*match.span(), label) for match in re.finditer(pattern, text)]
