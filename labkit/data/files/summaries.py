"""Tells rows of totals, means and the like from people, by their numbers and their place."""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial

import numpy as np

from labkit.data.files.grid import Grid
from labkit.data.files.numbers import is_number, is_word, outline
from labkit.page.errors import LabkitError, listing

_sd = partial(np.std, ddof=1)
# Each pattern is what a row's label may call the statistic. A label helps, but never decides alone.
_STATISTICS: dict[str, list[Callable[..., float]]] = {
    r"(sub)?totals?|sums?": [np.sum, np.mean, len],
    r"m|means?|av(g|e|erages?)|overall": [np.mean],
    r"s\.?d|st(d|andard|\.)? ?(dev\w*)?": [_sd, np.std],
    r"var(iance)?": [partial(np.var, ddof=1), np.var],
    r"sem?|st(d|andard)\.? ?err\w*": [lambda values: _sd(values) / len(values) ** 0.5],
    r"mdn|median": [np.median],
    r"min(imum)?": [np.min],
    r"max(imum)?": [np.max],
    r"n|count": [len],
    r"range|skew(ness)?|kurtosis": [np.ptp],
}
_NEAR_THE_END, _MOST_SUSPECTS, _MOST_COLUMNS, _LONG = 15, 300, 40, 2000
_UNLIKELY = 1e-4  # of a person's numbers fitting by chance


def find_summaries(grid: Grid, filled: np.ndarray, body: np.ndarray, keep: list[int]) -> list[int]:
    """The rows that surely summarise others. It refuses those that only may."""
    head = grid.cells[body[:50]].T.tolist()
    numeric = [at for at, cells in enumerate(head) if 2 * sum(map(is_number, cells)) > sum(map(bool, cells))]
    numbers = {place: grid.numbers(place) for place in numeric[:_MOST_COLUMNS]}
    used = [place for place, cells in enumerate(head) if any(cells)]
    if not numbers:
        return []
    # The columns that say who a row is: the first, and those of words.
    naming = [place for place in used if place == used[0] or place not in numeric][:_MOST_COLUMNS]
    naming = [place for place in naming if place not in grid.parsed or place == used[0]]
    tallies = {
        at: Counter(grid.cells[body[0] : body[-1] + 1, at].tolist()) for at in naming if at not in grid.parsed
    }
    forms = {place: Counter(map(outline, head[place])).most_common(1)[0] for place in naming}
    always = [place for place in naming if filled[:, place][body].mean() > 0.6]
    apart = np.diff(body, prepend=body[0] - 1) > 1
    apart[apart] = (grid.cells[body[apart] - 1] == "").all(axis=1)  # by a blank, not by a skipped row
    marked = apart | np.roll(apart, -1) | ~filled[:, always][body].all(axis=1)
    for place, tally in tallies.items():
        for label in filter(_LABEL.search, tally):
            if tally[label] <= _MOST_SUSPECTS:
                marked |= grid.cells[body, place] == label
    ends = {0, *range(max(len(body) - _NEAR_THE_END, 0), len(body))}
    people, doubtful, start = np.ones(len(body), dtype=bool), [], 0
    for at in sorted(ends | set(np.flatnonzero(marked)[-_MOST_SUSPECTS:].tolist())):
        row, last = grid.cells[body[at]].tolist(), at > 0 and at in ends
        given = {place: each[body[at]] for place, each in numbers.items() if np.isfinite(each[body[at]])}
        rare = [place for place, tally in tallies.items() if tally[row[place]] == 1]
        odd = any(not filled[body[at], place] for place in always) or any(
            is_word(row[place]) and outline(row[place]) != form and (place in numeric or "1" in form)
            for place, (form, count) in forms.items()
            if 2 * count > len(head[place])
        )
        has_id = "1" in forms[used[0]][0] and outline(row[used[0]]) == forms[used[0]][0]
        words = " ".join(row if odd else [] if has_id else [row[place] for place in rare])
        label = _LABEL.search(words)
        after = last and (not people[at - 1] or (apart[at] and apart.sum() <= 3))
        if body[at] + 1 in keep or not (label or odd or after or last):
            continue
        if not given:  # a note, a label with nothing beside it, or a summary in words such as 4.5 (1.87)
            if (
                label
                and last
                and any(row[place] for place in numbers if place != used[0])
                and len(row[used[0]].split()) < 3
            ):
                doubtful.append(int(body[at]) + 1)
            elif label and last and len(label[0]) > 3 and words.strip(" :") == label[0]:
                people[at] = False
            continue
        if len(body) > _LONG and not label:  # a sample clears most people, at little cost
            sample = body[: at : len(body) // _LONG]
            cleared = sum(_is_ordinary(value, numbers[place][sample]) for place, value in given.items())
            if 2 * cleared > len(given) and not (odd and after):
                continue
        named = [way for word, ways in _STATISTICS.items() if _called(word).search(words) for way in ways]
        # It may sum up everyone above it, its own group or, from the top, everyone below.
        blocks = [slice(0, at), *([slice(start, at)] if start else [])] if at else [slice(1, None)]
        found = [_chance({p: numbers[p][body[b][people[b]]] for p in given}, given, named) for b in blocks]
        fits, chance = any(each is not None for each in found), min(each or 1 for each in found)
        plain = label is not None and len(label[0]) > 3  # SD and Max may be people
        unlike = odd or (at == len(body) - 1 and not has_id and len(given) < len(numbers))
        anonymous = not set(always) - set(numeric)
        if fits and (
            (label and (plain or after or odd) and (odd or after or chance < 1))
            or (chance < _UNLIKELY and (label or odd or (anonymous and (after or chance < _UNLIKELY**2))))
        ):
            people[at], start = False, at + 1
        elif (
            (label and (fits or after or (plain and (last or odd)) or (odd and last and len(label[0]) > 1)))
            or (after and unlike and not row[used[0]].endswith(":"))
            or (fits and (chance < _UNLIKELY or (odd and (after or (last and chance < 0.05)))))
        ):
            doubtful.append(int(body[at]) + 1)
    if doubtful:
        which = f"Row {doubtful[0]}" if len(doubtful) == 1 else f"Rows {listing(doubtful, most=20)}"
        raise LabkitError(
            f"{which} of the file may hold totals, means or other summaries of the rows around, and not a "
            f"participant's data. Look at the file. For summaries, add skip={doubtful}. For data, add "
            f"keep={doubtful}. If you already have such a list, add the numbers to it."
        )
    return body[~people].tolist()


def _called(word: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w/'-])(?:{word})(?![\w/'-])", re.IGNORECASE)


_LABEL = _called("|".join(_STATISTICS))


def _is_ordinary(value: float, sample: np.ndarray) -> bool:
    """Within the others' range, and either one of their values or far from their mean and spread."""
    sample = sample[np.isfinite(sample)]
    if len(sample) < _LONG // 10 or not sample.min() <= value <= sample.max():
        return False
    spread = sample.std()
    return value in sample or all(
        abs(value - each) > spread / 5 for each in (sample.mean(), spread, spread**2)
    )


def _chance(others: dict[int, np.ndarray], given: dict[int, float], named: list[Callable]) -> float | None:
    """Roughly how likely a person is to fit the others' statistics this well, or None if the row does not."""
    ways = named or [way for ways in list(_STATISTICS.values())[:-2] for way in ways if way is not len]
    chance, misses = 1.0, 0
    for place, value in given.items():
        values = others[place][np.isfinite(others[place])]
        places = len(np.format_float_positional(value, precision=9).partition(".")[2])
        step = max(10.0**-places, abs(value) * 1e-9)
        with np.errstate(all="ignore"):
            if len(values) < (2 if named else 3) or not any(
                abs(way(values) - value) <= 0.51 * step for way in ways
            ):
                if 2 * (misses := misses + 1) > len(given):
                    return None
            elif value not in values:  # a value that someone else has is no evidence
                distance, spread = abs(value - np.median(values)), np.ptp(values)
                finer = places > 0 and (np.round(values, places - 1) == values).all()
                unheard_of = len(values) > 3 and (finer or distance > 1.5 * spread)
                chance *= min(1, 3 * step / max(spread, distance)) * (_UNLIKELY if unheard_of else 1)
    if misses and chance >= _UNLIKELY:
        return None
    return max(chance, 1e-300)
