"""Why each memory was recalled, or was not."""

from collections.abc import Collection, Sequence

import numpy as np

from adk_memory.core.recall.selection import Pick
from adk_memory.core.records import entry_id
from adk_memory.core.search.index import Index
from adk_memory.core.search.signals import Rows, Scored


def reasons(
    index: Index, scored: Scored, picks: Sequence[Pick], in_profile: Collection[int], eligible: Rows, withheld: Rows
) -> dict[str, str]:
    total = scored.total
    places = np.argsort(np.argsort(-total)) + 1
    chosen = {row for pick in picks for row in (pick.row, pick.asked, pick.reply)}

    def reason(row: int) -> str:
        signals = sorted(scored.signals.items(), key=lambda signal: -abs(signal[1][row]))
        shares = ", ".join(f"{name} {values[row]:+.2f}" for name, values in signals if round(values[row], 2))
        score = f"Its score is {total[row]:.2f} ({shares}), place {places[row]} of {len(index)}."
        if row in in_profile:
            return "It is in the profile."
        if row in chosen:
            return f"It was recalled. {score}"
        if index.rows["superseded"][row]:
            return "A newer fact has superseded it."
        if not eligible[row]:
            return "It has expired, or the filter rules it out."
        if index.is_ack[row]:
            return "It is an acknowledgement, which says nothing."
        if withheld[row]:
            return "It is sensitive, or next to a turn that is, and the conversation does not bring its subject up."
        if scored.related[row]:
            return f"It is related, but better matches or a repeat of its words took the places. {score}"
        return f"It is too far from the conversation, or too far behind the best match. {score}"

    # Of a long memory's chunks, the one that fared best speaks.
    worst_first = sorted(range(len(index)), key=lambda row: (row in chosen or row in in_profile, total[row]))
    return {entry_id(index.records[row]): reason(row) for row in worst_first}
