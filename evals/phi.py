"""How much redaction catches and how much it damages, by type of identifier and beside stock Presidio.

python -m evals.phi FOLDER_OR_FILE [--presidio] [--lower] [--misses]
"""

import argparse
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from adk_memory.privacy.detect.detection import clear_detection_cache
from adk_memory.privacy.redaction import redact_phi
from evals.phi_data import PUBLIC_SETS, DataError, read_sets
from evals.phi_score import Score, score


def uncached(text: str) -> str:
    clear_detection_cache()
    return redact_phi(text)


def stock_presidio() -> Callable[[str], str]:
    """Presidio with its defaults, except that it reads the domain suffixes it ships with and does not fetch them."""
    import tldextract
    from presidio_analyzer import AnalyzerEngine
    from presidio_anonymizer import AnonymizerEngine

    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=())
    analyzer, anonymizer = AnalyzerEngine(), AnonymizerEngine()

    def redact(text: str) -> str:
        return anonymizer.anonymize(text, analyzer.analyze(text, language="en")).text

    return redact


def rows(scores: Mapping[str, Score]) -> Iterator[list[str]]:
    columns = list(scores.values())
    yield ["", *scores]
    yield [
        "Identifiers caught",
        *(_share(s.identifiers.total() - s.leaks.total(), s.identifiers.total()) for s in columns),
    ]
    for kind, count in sorted(columns[0].identifiers.items(), key=lambda item: (-item[1], item[0])):
        name = kind if kind.isprintable() else ascii(kind)
        yield [f"  {name}", *(_share(count - s.leaks[kind], count) for s in columns)]
    yield ["Clean texts untouched", *(_share(s.clean_texts - s.clean_texts_changed, s.clean_texts) for s in columns)]
    yield ["Other words lost", *(_share(s.other_words_lost, s.other_words) for s in columns)]
    yield ["Milliseconds a text", *(f"{1000 * s.seconds / s.texts:.1f}" for s in columns)]


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.1%} ({part}/{whole})" if whole else "-"


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m evals.phi", description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help=f"a labelled file, or a folder with {' or '.join(PUBLIC_SETS)}")
    parser.add_argument("--presidio", action="store_true", help="score stock Presidio too")
    parser.add_argument("--lower", action="store_true", help="lower-case every text first")
    parser.add_argument("--misses", action="store_true", help="print each leak and each changed clean text")
    options = parser.parse_args(arguments)
    # Presidio would download it without asking.
    if options.presidio and find_spec("en_core_web_lg") is None:
        sys.exit("Stock Presidio needs spaCy's large English model: python -m spacy download en_core_web_lg")
    try:
        sets = read_sets(options.data)
    except DataError as error:
        sys.exit(str(error))

    redactors = {"adk-memory": uncached} | ({"stock Presidio": stock_presidio()} if options.presidio else {})
    for redact in redactors.values():
        redact("Loading the models is left out of the timing, says Ada Example.")
    for name, cases in sets.items():
        if options.lower:
            cases = [replace(case, text=case.text.lower()) for case in cases]
        scores = score(cases, redactors)
        print(f"\n{name}: {len(cases)} texts")
        for title, *cells in rows(scores):
            print(f"{title:<34}" + "".join(f"{cell:>22}" for cell in cells))
        if options.misses:
            print(*scores["adk-memory"].misses, sep="\n")


if __name__ == "__main__":
    main()
