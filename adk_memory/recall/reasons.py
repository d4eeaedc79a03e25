"""Why each memory was recalled, or was not."""

import time
from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from adk_memory.backends.vector.index import Index
from adk_memory.backends.vector.records import entry_id
from adk_memory.recall.ranking import Rows, Scored
from adk_memory.recall.request import Reason
from adk_memory.recall.selection import Pick


class Reasons(Mapping[str, Reason]):
    """By the memory's id, the best match first. Each is worded only when it is asked for."""

    def __init__(
        self,
        index: Index,
        scored: Scored,
        picks: Sequence[Pick],
        in_profile: Collection[int],
        allowed: Rows,
        session_id: str | None,
    ) -> None:
        self._index, self._scored, self._total = index, scored, scored.total
        self._in_profile, self._allowed, self._in_session = in_profile, allowed, index.in_session(session_id)
        self._chosen = {row for pick in picks for row in (pick.row, pick.asked, pick.reply) if row is not None}
        best_first = np.argsort(-self._total)
        self._places = np.argsort(best_first) + 1
        # Of a long memory's chunks, the one that fared best speaks.
        self._rows: dict[str, int] = {}
        for row in best_first.tolist():
            self._rows.setdefault(entry_id(index.records[row]), row)
        given = sorted({*self._chosen, *in_profile}, key=lambda row: self._total[row])
        self._rows |= {entry_id(index.records[row]): row for row in given}

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, id: str) -> Reason:
        index, row = self._index, self._rows[id]
        if row in self._chosen:
            return self._scoring(row, "It is in the profile." if row in self._in_profile else "It was recalled.")
        if row in self._in_profile:
            return Reason("It is in the profile.")
        if index.rows["superseded"][row]:
            return Reason("A newer fact has replaced it.")
        if index.rows["expires_at"][row] <= time.time():
            return Reason("It has expired.")
        if not self._allowed[row]:
            return Reason("The conversation already shows it." if self._in_session[row] else "The filter rules it out.")
        if not self._scored.related[row]:
            return self._scoring(row, "It has too little to do with the conversation.")
        if (index.rows["wording"][list(self._chosen)] == index.rows["wording"][row]).any():
            return self._scoring(row, "The same words were recalled from another turn.")
        return self._scoring(row, "Better matches took the places.")

    def _scoring(self, row: int, cause: str) -> Reason:
        shares = [(name, float(values[row])) for name, values in self._scored.signals.items()]
        signals = sorted((each for each in shares if round(each[1], 2)), key=lambda each: -abs(each[1]))
        return Reason(cause, float(self._total[row]), signals, int(self._places[row]))
