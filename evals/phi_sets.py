"""Turns a public set's own files into the lines that `evals.phi` scores, one turn a line.

python -m evals.phi_sets restaurants span_extraction/restaurant8k/test.json > restaurants.jsonl
python -m evals.phi_sets nlupp nlupp/data/*/fold*.json > nlupp.jsonl
python -m evals.phi_sets sgd test/dialogues_001.json > sgd.jsonl
python -m evals.phi_sets star dialogues/*.json > star.jsonl
python -m evals.phi_sets meqsum MeQSum_ACL2019_BenAbacha_Demner-Fushman.xlsx > meqsum.jsonl  # needs openpyxl
python -m evals.phi_sets meddocan corpus/test/brat/*.txt > meddocan.jsonl

The labels are each set's own, and their names say which are identifiers. Any other labelled value may stay or go.
NLU++, SGD, STAR and MeQSum have been tried only on made-up files, never on their own.
"""

import argparse
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Turn = tuple[str, list[tuple[str, str]]]
"""A text, and each label in it with its value."""

LABELS = {
    "NAME": r"(first|last|person|recipient|recipient_account|contact|dentist|doctor|therapist)_name|receiver"
    r"|(Full|Customer|Patient|Host|Guest|User)Name|NOMBRE_\w+",
    "DATE": r"(\w+_)?date(_from|_to)?|DateOfBirth|FECHAS",
    "ADDRESS": r"(\w+_)?address(_of_location)?|CALLE",
    "LOCATION": r"(\w+_)?city(_of_event)?|City|(Departure|Arrival)Location|TERRITORIO|HOSPITAL|CENTRO_SALUD",
    "CONTACT": r"phone_number|NUMERO_(TELEFONO|FAX)|CORREO_ELECTRONICO",
    "ID": r"AccountNumber|PIN|ID_\w+",
}
# "Tomorrow" and "the 3rd" point to no one: a date has a month and a number.
CALENDAR_DATE = re.compile(
    r"\d[/.-]\d+[/.-]\d|^(?=.*\d).*\b(jan|ene|feb|mar|a[pb]r|may|ju[nl]|aug|ago|sep|oct|nov|d[ei]c)"
)


def restaurants(file: Path) -> Iterator[Turn]:
    for row in json.loads(file.read_bytes()):
        text, spans = row["userInput"]["text"], [(each["slot"], each["valueSpan"]) for each in row.get("labels", [])]
        yield text, [(slot, text[span.get("startIndex", 0) : span["endIndex"]]) for slot, span in spans]


def nlupp(file: Path) -> Iterator[Turn]:
    for row in json.loads(file.read_bytes()):
        yield row["text"], [(slot, row["text"][slice(*each["span"])]) for slot, each in row.get("slots", {}).items()]


def sgd(file: Path) -> Iterator[Turn]:
    for turn in (turn for dialogue in json.loads(file.read_bytes()) for turn in dialogue["turns"]):
        text, spans = turn["utterance"], [span for frame in turn["frames"] for span in frame["slots"]]
        yield text, [(span["slot"], text[span["start"] : span["exclusive_end"]]) for span in spans]


def star(file: Path) -> Iterator[Turn]:
    """STAR marks no spans. These are the values that the wizard looked up, wherever the user typed them."""
    events = json.loads(file.read_bytes())["Events"]
    asked = [pair for event in events for each in event.get("Constraints", []) for pair in each.items()]
    values = sorted({(name, each) for name, value in asked for each in re.findall(r'"([^"]+)"', value) or [value]})
    for text in (event["Text"] for event in events if event["Agent"] == "User" and event["Action"] == "utter"):
        yield text, [(name, each) for name, each in values if re.search(rf"(?i)(?<!\w){re.escape(each)}(?!\w)", text)]


def meqsum(file: Path) -> Iterator[Turn]:
    """MeQSum has no labels. A question counts as clean if its makers masked nothing in it, as with "[NAME]"."""
    import pandas

    for question in pandas.read_excel(file)["CHQ"]:
        if not re.search(r"\[[A-Z ]+\]", question):
            yield re.sub(r"(SUBJECT|MESSAGE): *", "", question), []


def meddocan(file: Path) -> Iterator[Turn]:
    """Each line of a report, with the labels of the brat file beside it."""
    notes = [note.split()[1:4] for note in file.with_suffix(".ann").read_text("utf-8").splitlines()]
    spans, report = [(label, int(start), int(end)) for label, start, end in notes], file.read_text("utf-8")
    for line in re.finditer(r".*\S.*", report):
        yield line[0], [(label, report[a:b]) for label, a, b in spans if line.start() <= a < b <= line.end()]


def labelled(text: str, labels: list[tuple[str, str]]) -> dict[str, Any]:
    identifiers, optional = [], []
    for label, value in dict.fromkeys(pair for pair in labels if pair[1].strip()):
        kind = next((kind for kind, pattern in LABELS.items() if re.fullmatch(pattern, label)), None)
        if kind and (kind != "DATE" or CALENDAR_DATE.search(value.lower())):
            identifiers.append({"type": kind, "value": value})
        else:
            optional.append(value)
    return {"text": text, "identifiers": identifiers, "optional": optional}


def main(argv: list[str] | None = None) -> None:
    readers = {reader.__name__: reader for reader in (restaurants, nlupp, sgd, star, meqsum, meddocan)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("set", choices=readers)
    parser.add_argument("files", nargs="+", type=Path)
    arguments = parser.parse_args(argv)
    for file in arguments.files:
        try:
            lines = [labelled(*turn) for turn in readers[arguments.set](file)]
        except (OSError, ValueError, KeyError, TypeError) as error:
            parser.error(f"cannot read {file} as {arguments.set}: {type(error).__name__}: {error}")
        for line in lines:
            print(json.dumps(line))


if __name__ == "__main__":
    main()
