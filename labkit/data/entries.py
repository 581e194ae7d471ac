"""Read the TOML files that a course's author types, and name the file and the entry of any slip."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_args, get_origin

from labkit.page.errors import LabkitError, did_you_mean, listing

_KINDS: dict[Any, str] = {
    str: "some text in quotes",
    int: "a whole number",
    bool: "true or false, without quotes",
    dict: "a table",
    list: "a list",
    list[int]: "a list of whole numbers, such as [1, 2]",
    list[dict]: "a list of tables, each under a heading in [[double brackets]]",
}


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise LabkitError(f"{path} cannot be read. It must be TOML, saved as UTF-8. ({error})") from None


def checked(
    entry: Mapping[str, Any], place: object, needs: Mapping[str, Any], may_have: Mapping[str, Any] = {}
) -> dict[str, Any]:
    """`entry`, if it has the keys that it `needs`, no others but those it `may_have`, and values of their kinds."""
    kinds = {**needs, **may_have}
    for key, value in entry.items():
        if key not in kinds:
            raise LabkitError(
                f"{place}: {key!r} does not belong here.{did_you_mean(key, kinds)} The keys are {listing(kinds)}."
            )
        if not _is_a(value, kinds[key]):
            raise LabkitError(f"{place}: {key} must be {_KINDS[kinds[key]]}.")
    for key, kind in needs.items():
        if key not in entry:
            raise LabkitError(f"{place}: {key} is missing. It must be {_KINDS[kind]}.")
    return dict(entry)


def _is_a(value: Any, kind: Any) -> bool:
    if get_origin(kind) is list:
        return type(value) is list and all(_is_a(each, *get_args(kind)) for each in value)
    return type(value) is kind and bool(str(value).strip())
