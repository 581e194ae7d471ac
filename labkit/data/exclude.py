"""`exclude`: leave people out for stated reasons, and count them as a Method section must."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import display

from labkit.data.frames import require_frame
from labkit.page.errors import LabkitError, listing
from labkit.page.tables import Note, Page, Table, Title
from labkit.page.wording import literal

_EXAMPLE = 'lk.exclude(data, {"under 18": data["age"] < 18})'


def exclude(data: pd.DataFrame, reasons: Mapping[str, Any]) -> pd.DataFrame:
    """The rows that remain. It shows how many each reason removed, in order, so nobody is counted twice.

    Parameters
    ----------
    reasons
        Each reason in words, with a test that is True for the rows to leave out.

    Examples
    --------
    >>> kept = exclude(data, {"under 18": data["age"] < 18, "did not finish": data["finished"] == "no"})
    """
    data = require_frame(data)
    if not isinstance(reasons, Mapping) or not reasons:
        raise LabkitError(f"Give each reason with its test, in curly brackets: {_EXAMPLE}.")
    remains, counts = np.ones(len(data), dtype=bool), []
    for reason, test in reasons.items():
        is_removed = remains & _rows_marked(data, reason, test)
        remains &= ~is_removed
        counts.append((str(reason), int(is_removed.sum()), int(remains.sum())))
        if not remains.any():
            raise LabkitError(
                f"Nobody is left after {reason!r}. Each test must be True for the people to leave *out*."
            )
    details = listing(
        (f"{literal(reason)} (*n* = {removed:,})" for reason, removed, _ in counts if removed), most=99
    )
    left = int(remains.sum())
    if details:
        method = (
            f"Of {len(data):,} participants, we excluded {len(data) - left:,}: {details}. This left {left:,}."
        )
    else:
        method = f"None of the {len(data):,} participants was excluded."
    display(
        Page(
            Title(f"{left:,} of {len(data):,} rows remain"),
            Table(pd.DataFrame(counts, columns=["reason", "removed", "remaining"]), index=False),
            Note("A row that meets several reasons is counted under the first. For your Method section:"),
            method,
        )
    )
    return data[remains]


def _rows_marked(data: pd.DataFrame, reason: str, test: Any) -> np.ndarray:
    """A row whose test is missing stays, as it does when NaN is compared with a number."""
    marks = (
        test if isinstance(test, pd.Series) else pd.Series(test if np.ndim(test) == 1 else [], dtype=object)
    )
    if pd.api.types.infer_dtype(marks) != "boolean":
        raise LabkitError(f"The test for {reason!r} must give True or False for each row, as in {_EXAMPLE}.")
    if isinstance(test, pd.Series) and not marks.index.equals(data.index):
        is_about_these_rows = marks.index.is_unique and data.index.isin(marks.index).all()
        marks = marks.reindex(data.index) if is_about_these_rows else marks[:0]
    if len(marks) != len(data):
        raise LabkitError(
            f"The test for {reason!r} is about other rows. Make it from the same table: {_EXAMPLE}."
        )
    return marks.to_numpy(dtype=bool, na_value=False)
