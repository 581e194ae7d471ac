"""Tells rows of totals, means and the like from people, by their numbers, their label and their place."""

from collections import Counter
from typing import Literal

import numpy as np

from labkit.data.files.chance import LABEL, Suspect
from labkit.data.files.grid import Grid
from labkit.data.files.numbers import is_word, mostly_numbers, outline
from labkit.page.errors import LabkitError, listing

_NEAR_THE_END, _MOST_SUSPECTS, _MOST_COLUMNS, _SAMPLE = 15, 300, 40, 500
_UNLIKELY = 1e-4  # of a person's numbers fitting by chance


def find_summaries(grid: Grid, filled: np.ndarray, body: np.ndarray, keep: list[int]) -> list[int]:
    """The rows that surely summarise others. It refuses those that only may."""
    rows, doubtful = _Rows(grid, filled, body), []
    for at in rows.suspects():
        if body[at] + 1 not in keep and (verdict := rows.judge(at)) != "person":
            rows.people[at], rows.group_start = False, at + 1
            if verdict == "doubtful":
                doubtful.append(int(body[at]) + 1)
    if doubtful:
        which = f"Row {doubtful[0]}" if len(doubtful) == 1 else f"Rows {listing(doubtful, most=20)}"
        raise LabkitError(
            f"{which} of the file may hold totals, means or other summaries of the rows around, and not a "
            f"participant's data. Look at the file. For summaries, add skip={doubtful}. For data, add "
            f"keep={doubtful}. If you already have such a list, add the numbers to it."
        )
    return body[~rows.people].tolist()


class _Rows:
    """What is usual in a table. A row's position `at` counts from the first one under the header."""

    def __init__(self, grid: Grid, filled: np.ndarray, body: np.ndarray) -> None:
        self.cells, self.body, self.size = grid.cells, body, len(body)
        self.people, self.group_start = np.ones(self.size, dtype=bool), 0
        head = {place: cells for place, cells in enumerate(grid.cells[body[:50]].T.tolist()) if any(cells)}
        self.numeric = [place for place in head if mostly_numbers(head[place])][:_MOST_COLUMNS]
        self.numbers = [grid.numbers(place) for place in self.numeric]
        # The columns that say who a row is: those of words, and the first unless it holds a measure.
        self.first, words = (
            min(head),
            [place for place in head if not mostly_numbers(head[place])][:_MOST_COLUMNS],
        )
        serial = self.first not in words and _are_ids(self.numbers[0][body[:50]])
        naming = [place for place in [self.first] * serial + words if filled[:, place][body].mean() > 0.6]
        self.lacks = ~filled[:, naming][body]
        forms = {
            place: Counter(map(outline, head[place])).most_common(1)[0] for place in {self.first, *words}
        }
        self.codes = {at: form for at, (form, n) in forms.items() if "1" in form and 2 * n > len(head[at])}
        self.id_form = self.codes.get(self.first) if self.first in naming else None
        self.tallies = {at: Counter(grid.cells[body, at].tolist()) for at in forms if at not in grid.parsed}
        self.groups = [at for at in words if at in naming and 3 * len(self.tallies[at]) <= self.size][:3]
        self.apart = np.diff(body, prepend=body[0] - 1) > 1
        self.apart[self.apart] = (grid.cells[body[self.apart] - 1] == "").all(axis=1)  # not by a skipped row
        self.marked = self.lacks.any(axis=1)
        for place, tally in self.tallies.items():
            for label in filter(LABEL.search, tally):
                if self._is_rare(place, label):
                    self.marked |= grid.cells[body, place] == label

    def _is_rare(self, place: int, cell: str) -> bool:
        return self.tallies[place][cell] <= min(1 + self.size // 10, _MOST_SUSPECTS)

    def suspects(self) -> list[int]:
        found = self.marked | self.apart | np.roll(self.apart, -1)
        for labels in (self.cells[self.body, place] for place in self.groups):
            if len(ends := np.flatnonzero(labels[1:] != labels[:-1])) < _MOST_SUSPECTS / 3:
                found[ends] = True
        found[:1] = found[-_NEAR_THE_END:] = True
        return np.flatnonzero(found)[-_MOST_SUSPECTS:].tolist() if self.numbers else []

    def judge(self, at: int) -> Literal["person", "doubtful", "summary"]:
        row, left, lacks = self.cells[self.body[at]].tolist(), self.size - at, self.lacks[at]
        odd = lacks.any() or any(
            is_word(row[p]) and outline(row[p]) != form for p, form in self.codes.items()
        )
        tally = self.tallies.get(self.first, Counter())  # the mean of 1 to 12 repeats someone's number
        odd |= (
            left == 1
            and len(tally) == self.size - 1 > 5
            and tally[row[self.first]] == 2
            and bool(self.id_form)
        )
        has_id = outline(row[self.first]) == self.id_form
        rare = [row[place] for place in self.tallies if self._is_rare(place, row[place])]
        title = " ".join(row if odd else [] if has_id else rare)
        label = found[0] if (found := LABEL.search(title)) else ""
        plain = len(label) > 3  # SD and Max may be people
        last, follows = at > 0 and left <= _NEAR_THE_END, not self.people[at - 1]
        after = last and (follows or (self.apart[at] and self.apart.sum() <= 3))
        others = np.flatnonzero(self.people[:at] if at > min(left, 5) else ~self.marked)
        others = others[:: len(others) // _SAMPLE + 1]
        suspect = Suspect(self.numbers, self.body[at], self.body[others[others != at]])
        if not suspect.columns:  # a note, a label with nothing beside it, or words such as 4.5 (1.87)
            if label and last and any(row[place] for place in self.numeric if place != self.first):
                return "doubtful" if len(row[self.first].split()) < 3 else "person"
            return "summary" if last and plain and title.strip(" :") == label else "person"
        if not (plain or after or ((label or odd) and self.size <= _SAMPLE) or suspect.stands_out()):
            return "person"
        chance = min(suspect.chance(self.body[block], title) for block in self._blocks(at, row))
        at_the_foot = last and (left <= 3 or after)
        # So many rows are looked at inside the table that one may fit by luck.
        unlikely = chance < (_UNLIKELY if label or at_the_foot else _UNLIKELY / 100)
        if (
            (label and chance <= 1 and (odd or after or (plain and chance < 0.5)))
            or (unlikely and (label or odd or (after and follows and not has_id)))
            or (chance < _UNLIKELY**2 and not len(lacks))  # nobody has a name
        ):
            return "summary"
        partial = left == 1 and not has_id and len(suspect.columns) < len(self.numbers)
        doubtful = (
            unlikely
            or (label and (chance < 0.5 or after or follows or (plain and (last or odd or at < 3))))
            or (len(label) > 1 and odd and last)
            or (after and (odd or partial) and not row[self.first].endswith(":"))
            or (after and follows and not has_id and 4 * left < at)
            or (at_the_foot and odd and at > 5 and chance < (0.3 if len(lacks) and lacks.all() else 0.01))
            or (at_the_foot and not has_id and suspect.is_unheard_of())
        )
        return "doubtful" if doubtful else "person"

    def _blocks(self, at: int, row: list[str]) -> list[np.ndarray]:
        """A row may sum up everyone above it, those since the last summary, its group or everyone below."""
        if not at:
            return [np.flatnonzero(~self.marked[1:]) + 1]
        above = np.flatnonzero(self.people[:at])
        parts = [above[self.cells[self.body[above], place] == row[place]] for place in self.groups]
        return [
            above,
            *(part for part in [above[above >= self.group_start], *parts] if len(part) < len(above)),
        ]


def _are_ids(numbers: np.ndarray) -> bool:
    """Whole numbers that never fall, or that seldom repeat."""
    numbers = numbers[np.isfinite(numbers)]
    whole = numbers[numbers % 1 == 0]
    return bool(len(whole if (np.diff(whole) >= 0).all() else set(whole)) > 0.8 * len(numbers))
