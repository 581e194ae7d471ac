"""One plain refusal for arguments that do not fit a public function, and one for running out of memory."""

import inspect
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextvars import ContextVar
from functools import cached_property, wraps
from typing import Any, ParamSpec, TypeVar

from labkit.page.errors import LabkitError, closest, listing

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Class = TypeVar("Class", bound=type)

_ARGUMENT_ADVICE = {
    "subset": "Filter the data first, as in data[data['age'] > 18].",
    "weights": "Weighted models are beyond this course.",
    "family": "There are no families: lk.lm is for a score, and lk.logistic for an outcome with two values.",
    "contrasts": "Write coding={'group': 'sum'}.",
    "na_action": "Rows with missing values are always left out.",
    "missing": "Rows with missing values are always left out.",
}
_OUT_OF_MEMORY = (
    "This computer ran out of memory before labkit could finish. Save your work, shut down other notebooks, "
    "restart the kernel (in the Kernel menu) and try again. If it happens again, ask for less at once: "
    "fewer rows, columns, predictors or draws."
)
_is_inside_labkit = ContextVar("is_inside_labkit", default=False)


def called_as(
    example: str = "", too_many: str = ""
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Answer arguments that do not fit a function with `example`, a call that does, or else with their names.

    `too_many` replaces the usual sentence about surplus unnamed arguments.
    """

    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        if getattr(function, "_refuses_plainly", False):
            return function

        @wraps(function)
        def checked(*unnamed: Arguments.args, **named: Arguments.kwargs) -> Result:
            outer = _is_inside_labkit.get()
            _is_inside_labkit.set(True)
            try:
                return function(*unnamed, **named)
            except TypeError:
                require_arguments(function.__name__, function, unnamed, named, example, too_many)
                raise
            except MemoryError:
                if outer:  # labkit's own callers would take a refusal for a model that cannot be fitted
                    raise
            finally:
                _is_inside_labkit.set(outer)
            # Raised out here, so that the traceback lets go of whatever filled the memory.
            raise LabkitError(_OUT_OF_MEMORY)

        checked._refuses_plainly = True  # type: ignore[attr-defined]
        return checked

    return decorate


def with_plain_refusals(cls: Class) -> Class:
    """Apply `called_as` to each public method and property that a class defines."""
    for name, member in list(vars(cls).items()):
        if name.startswith("_"):
            continue
        if inspect.isfunction(member):
            setattr(cls, name, called_as()(member))
        elif isinstance(member, property) and member.fget:
            setattr(cls, name, member.getter(called_as()(member.fget)))
        elif isinstance(member, cached_property):
            member.func = called_as()(member.func)
    return cls


def require_names(call: str, named: Iterable[str], known: Collection[str]) -> None:
    """For a function that gathers its keywords, and so must check them itself."""
    for argument in named:
        if argument not in known:
            raise LabkitError(f"{_unknown(call, argument, known)} {_takes(known)}")


def require_arguments(
    call: str,
    function: Callable[..., Any],
    unnamed: Sequence[Any],
    named: Mapping[str, Any],
    example: str = "",
    too_many: str = "",
    already_given: int = 0,
) -> None:
    """Refuse arguments that do not fit. The advice leaves out the first few, which `call` has `already_given`."""
    signature = inspect.signature(function)
    try:
        signature.bind(*unnamed, **named)
    except TypeError:
        parameters = list(signature.parameters.values())
        offered = _names(parameters[already_given:])
        if example:
            usage = f"The call looks like this: {example}."
        elif not offered and _gathers_keywords(parameters):
            usage = "Give each value with its name, in the form name=value."
        else:
            usage = _takes(offered)
        raise LabkitError(f"{_fault(call, parameters, len(unnamed), named, too_many)} {usage}") from None


def _names(parameters: Iterable[inspect.Parameter]) -> list[str]:
    kinds = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
    return [each.name for each in parameters if each.kind in kinds and each.name != "self"]


def _gathers_keywords(parameters: Iterable[inspect.Parameter]) -> bool:
    return any(each.kind == each.VAR_KEYWORD for each in parameters)


def _takes(known: Collection[str]) -> str:
    if not known:
        return "It takes nothing else."
    return f"It takes {listing((f'{each}=' for each in known), most=len(known))}."


def _unknown(call: str, argument: str, known: Iterable[str]) -> str:
    if argument in _ARGUMENT_ADVICE and call in ("lm", "logistic"):
        return f"{call} has no argument called {argument}. {_ARGUMENT_ADVICE[argument]}"
    if match := closest(argument, known):
        return f"{call} has no argument called {argument}. Did you mean {match}=?"
    return f"{call} has no argument called {argument}."


def _fault(
    call: str, parameters: list[inspect.Parameter], unnamed: int, named: Collection[str], too_many: str
) -> str:
    known = _names(parameters)
    in_order = [each.name for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    gatherers = {each.kind for each in parameters} & {
        inspect.Parameter.VAR_POSITIONAL,
        inspect.Parameter.VAR_KEYWORD,
    }
    absent = [
        each.name
        for each in parameters
        if each.default is each.empty
        and each.kind not in gatherers
        and each.name not in (*in_order[:unnamed], *named)
    ]
    for argument in named:
        if argument not in known and inspect.Parameter.VAR_KEYWORD not in gatherers:
            return _unknown(call, argument, known)
        if argument in in_order[:unnamed]:
            return f"{call} was given {argument} twice: once by its position and once by name."
    if absent and (unnamed <= len(in_order) or inspect.Parameter.VAR_POSITIONAL in gatherers):
        return f"{call} needs a value for {absent[0]}."
    return too_many or f"{call} was given too many arguments without names."
