"""What an uncased tokenizer drops, given back to the tagger as one number for each token."""

from collections.abc import Sequence

CASES, GAPS = 3, 3
SHAPES = 2 * CASES * GAPS
OF_LEAD = CASES * GAPS
"""Added for the tokens of the turn before."""
LEAD_TOKENS = 40


def shapes_of(text: str, offsets: Sequence[tuple[int, int]]) -> list[int]:
    """Small, capitalised or capitals; and after a space, glued to the token before, or on a new line."""
    shapes, done = [], 0
    for start, end in offsets:
        piece = text[start:end]
        case = 0 if not piece[:1].isupper() else 2 if len(piece) > 1 and piece.isupper() else 1
        gap = 2 if "\n" in text[done:start] else int(0 < done == start)
        shapes.append(case + CASES * gap)
        done = end
    return shapes
