"""Interactive figures, such as `lk.explore.f_test()`. Any slider's starting value can be given: `n=200`."""

from collections.abc import Callable
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from labkit.explore import explorers
from labkit.page.calls import called_as

__all__ = [module.name for module in iter_modules(explorers.__path__)]


def __getattr__(name: str) -> Callable[..., Any]:
    if name not in __all__:
        raise AttributeError(f"There is no explorer called {name!r}. Choose from: {', '.join(__all__)}.")
    return called_as()(getattr(import_module(f"{explorers.__name__}.{name}"), name))


def __dir__() -> list[str]:
    return __all__
