"""Correct digits on NIST's reference sets, as the docs' table. Run it with: python benchmarks/accuracy.py FOLDER

The sets are not shipped: get them from https://www.itl.nist.gov/div898/strd/. FOLDER holds a CSV for each, such as
Norris.csv, with the outcome in a column called y. Its certified.json maps each set's name to NIST's "coef" and "se",
intercept first, and to its "degree" if the model is a polynomial in x.
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

import labkit as lk

CERTIFIED_DIGITS = 15
TARGET = 5


def fewest_digits(ours: ArrayLike, certified: list[float]) -> float:
    """Minus the log of the worst relative error, or of the absolute error where the true value is zero."""
    errors = np.abs(np.subtract(ours, certified)) / [abs(value) or 1 for value in certified]
    digits = -np.log10(max(errors.max(), 10.0**-CERTIFIED_DIGITS))
    return np.floor(10 * digits) / 10


def accuracy(sets: Path) -> bool:
    print("| Set | Coefficients | Standard errors |\n|---|---|---|")
    worst = []
    for name, certified in json.loads((sets / "certified.json").read_bytes()).items():
        data = pd.read_csv(sets / f"{name}.csv")
        predictors = f"poly(x, {certified['degree']}, raw = TRUE)" if "degree" in certified else "."
        table = lk.lm(f"y ~ {predictors}", data).coefficients
        digits = (
            fewest_digits(table["estimate"], certified["coef"]),
            fewest_digits(table["se"], certified["se"]),
        )
        print(f"| {name} | {digits[0]:.1f} | {digits[1]:.1f} |")
        worst.append(min(digits))
    return min(worst) >= TARGET


if __name__ == "__main__":
    sys.exit(not accuracy(Path(sys.argv[1])) if sys.argv[1:] else __doc__)
