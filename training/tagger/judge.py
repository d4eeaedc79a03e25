"""Scores detection on one source of posts, which only the finishing run reads, and on drugs that no run reads."""

import argparse
import random
from pathlib import Path

from adk_memory import detect_phi
from training.tagger import lexicon, sources
from training.tagger.examples import Example
from training.tagger.slots import Slots

FRAMES = {
    "English": ["I've had {} in the cupboard for ages.", "{} upsets my stomach.", "Could it be the {}?", "{}"],
    "Spanish": ["Tomo {}.", "Mi tía lleva años con {}.", "¿Me puede renovar {}?"],
    "German": ["Mein Bruder schluckt jeden Tag {}.", "Gibt es {} auch als Saft?"],
}


def removed(text: str) -> set[int]:
    return {at for finding in detect_phi(text) for at in range(finding.start, finding.end)}


def score_posts(posts: list[Example]) -> str:
    caught, untouched = [], []
    for post in posts:
        gone, start, is_whole = removed(post.text), 0, True
        for text, label in post.pieces:
            letters = {start + at for at, character in enumerate(text) if character.isalnum()}
            if label.startswith(("PERSON", "LOCATION")):
                caught.append(letters <= gone)
            is_whole &= label != "O" or letters.isdisjoint(gone)
            start += len(text)
        untouched.append(is_whole)
    return f"names and places caught {_share(caught)}, posts that lose no other word {_share(untouched)}"


def score_drugs(frames: list[str]) -> str:
    rng = random.Random(0)
    names = [rng.choice([name, name.title()]) for name in lexicon.drugs(held_out=True)]
    return _share([not removed(rng.choice(frames).format(name)) for name in names])


def _share(results: list[bool]) -> str:
    return f"{sum(results) / len(results):.1%} of {len(results)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, help="the folder of the public sets")
    regions = Slots(random.Random(0)).regions
    print("Posts:", score_posts(list(sources.posts(parser.parse_args().sources, regions, held_out=True))))
    for language, frames in FRAMES.items():
        print(f"Drugs that stay in {language}:", score_drugs(frames))


if __name__ == "__main__":
    main()
