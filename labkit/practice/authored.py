"""Run the Python files of a course's folder, and say where a slip in one is."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from labkit.data.course_folder import using
from labkit.page.errors import LabkitError


@contextmanager
def running(path: Path, entry: str | None = None) -> Iterator[None]:
    """While code from `path` runs, `load` finds its course's data, and an error names the file and the line."""
    try:
        with using(path.parents[1]):
            yield
    except Exception as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
        ]
        if isinstance(error, SyntaxError):
            lines.append(error.lineno)
        place = ", ".join(filter(None, [str(path), f"line {lines[-1]}" if lines else None, entry]))
        problem = error if isinstance(error, LabkitError) else f"{type(error).__name__}: {error}"
        raise LabkitError(f"There is a slip in the course's own file {place}. {problem}") from error


def run_file(path: Path) -> dict[str, Any]:
    """What a file defines. It is not imported by name, since every course has a week01, and leaves no cache."""
    module = ModuleType(f"<{path}>")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # where a dataclass looks for it
    with running(path):
        exec(compile(path.read_bytes(), str(path), "exec"), vars(module))
    return vars(module)
