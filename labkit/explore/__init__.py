"""Interactive figures, such as `lk.explore.f_test()`. Any slider's starting value can be given: `n=200`."""

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Any

from labkit.page.calls import called_as

__all__: list[str] = []
_modules: dict[str, str] = {}


def _offer(package: str, names: Iterable[str]) -> None:
    """Make each of a package's explorers `lk.explore.name`. None is imported until it is asked for."""
    _modules.update({name: f"{package}.{name}" for name in names})
    __all__[:] = _modules


def __getattr__(name: str) -> Callable[..., Any]:
    if name not in _modules:
        raise AttributeError(f"There is no explorer called {name!r}. Choose from: {', '.join(__all__)}.")
    return called_as()(getattr(import_module(_modules[name]), name))


def __dir__() -> list[str]:
    return __all__
