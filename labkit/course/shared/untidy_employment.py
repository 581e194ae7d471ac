"""The faults that were added to job_search to make notebooks/untidy_employment.csv, for week 19.

The checks rebuild that file's table from here, so they do not depend on the student's copy of it.
"""

import numpy as np
import pandas as pd

from labkit.data.shipped import load

COLUMNS = ["group", "sex", "age", "hardship", "employed"]
AGE_CODE, OUTCOME_CODE = -99, "unknown"

# Each fault lists IDs, which number the rows of job_search from 1.
ENTERED_TWICE = range(301, 313)
AGE_NOT_GIVEN = range(23, 900, 67)
POINT_SLIPPED = {58: 10, 377: 10, 512: 0.1, 745: 10}  # what the age was multiplied by
NOT_REACHED = range(31, 900, 41)
HARDSHIP_BLANK = range(5, 900, 9)
RELABELLED = [
    ("group", range(7, 900, 19), {"booklet": "Booklet", "workshop": "Workshop"}),
    ("group", range(640, 670), {"booklet": "control"}),
    ("sex", range(11, 900, 53), {"female": "F", "male": "M"}),
    ("employed", range(3, 900, 29), {"no": "No", "yes": "Yes"}),
]


def table(
    *, repeats: bool = False, codes: bool = False, impossible: bool = False, labels: bool = False
) -> pd.DataFrame:
    """The table once it has been cleaned. Each argument leaves one kind of fault in."""
    jobs = load("job_search")[COLUMNS].astype({"group": str, "sex": str, "employed": str})
    jobs.index = pd.RangeIndex(1, len(jobs) + 1, name="id")
    if labels:
        for column, ids, spellings in RELABELLED:
            jobs.loc[ids, column] = jobs.loc[ids, column].replace(spellings)
    slips = pd.Series(POINT_SLIPPED)
    jobs.loc[slips.index, "age"] = (jobs.loc[slips.index, "age"] * slips).round(2) if impossible else np.nan
    jobs.loc[AGE_NOT_GIVEN, "age"] = AGE_CODE if codes else np.nan
    jobs.loc[NOT_REACHED, "employed"] = OUTCOME_CODE if codes else np.nan
    jobs.loc[HARDSHIP_BLANK, "hardship"] = np.nan
    return jobs.loc[sorted([*jobs.index, *(ENTERED_TWICE if repeats else [])])].reset_index()
