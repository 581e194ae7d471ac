"""A logistic model's table of odds ratios."""

from functools import partial
from typing import Any

import pandas as pd
from pandas.core.indexing import _LocIndexer

from labkit.page.tables import Note, Page, Table
from labkit.page.wording import precise

ratio_text = partial(precise, places=3, digits=3)


def _stored(key: Any) -> Any:
    if isinstance(key, list):
        return [_stored(each) for each in key]
    return "estimate" if isinstance(key, str) and key == "odds_ratio" else key


class _ByEitherName(_LocIndexer):
    def __getitem__(self, key: Any) -> Any:
        return super().__getitem__((*key[:-1], _stored(key[-1])) if isinstance(key, tuple) else key)


class OddsRatios(pd.DataFrame):
    """Shows `estimate` as `odds_ratio`, since a model's own `estimate` is in log-odds. Either name selects it."""

    def __getitem__(self, key: Any) -> Any:
        return super().__getitem__(_stored(key))

    @property
    def loc(self) -> Any:
        return _ByEitherName("loc", self)

    def _page(self) -> Page:
        table = self.rename(columns={"estimate": "odds_ratio"})
        note = "The intervals are 95%."
        if "Intercept" in self.index:
            note += " The intercept's row gives odds, not a ratio."
        return Page(Table(table, dict.fromkeys(["odds_ratio", "ci_low", "ci_high"], ratio_text)), Note(note))

    def __repr__(self) -> str:
        return repr(self._page())

    def _repr_html_(self) -> str:
        return self._page()._repr_html_()
