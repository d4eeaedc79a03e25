"""Options and files are checked by pydantic. Its errors quote the value, so they are put in our own words."""

import functools
import inspect
import re
from collections.abc import Callable
from typing import Annotated, Any, TypeVar, cast

from pydantic import ConfigDict, StringConstraints, ValidationError, validate_call

from adk_memory._util.failures import translated
from adk_memory.errors import ConfigurationError

Checked = TypeVar("Checked", bound=Callable[..., Any])
NotBlank = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


def checked_options(target: Checked) -> Checked:
    """Has a function, or a class's constructor, check its arguments against their annotations."""
    if isinstance(target, type):
        target.__init__ = checked_options(target.__init__)  # type: ignore[misc]
        return cast(Checked, target)
    names = list(inspect.signature(target).parameters)
    checking = validate_call(config=ConfigDict(arbitrary_types_allowed=True, defer_build=True))(target)

    def refusal(error: ValidationError) -> ConfigurationError:
        (argument, *_), problem = first_problem(error)
        return ConfigurationError(f"{names[argument] if isinstance(argument, int) else argument} {problem}.")

    @functools.wraps(target)
    def call(*args: Any, **kwargs: Any) -> Any:
        with translated(ValidationError, refusal):
            return checking(*args, **kwargs)

    return cast(Checked, call)


def first_problem(error: ValidationError) -> tuple[tuple[str | int, ...], str]:
    """The path to the first value that was refused, and why, as the rest of a sentence about it."""
    first = error.errors()[0]
    problems = {
        "missing": "is missing",
        "extra_forbidden": "is unknown",
        "unexpected_keyword_argument": "is unknown",
        "model_type": "must be a mapping of keys to values",
        "int_parsing": "must be a whole number",
        **dict.fromkeys(["frozen_set_type", "tuple_type"], "takes a list"),
        "string_too_short": "must not be blank",
        "string_pattern_mismatch": "is not well formed",
        "value_error": first["msg"].removeprefix("Value error, "),
    }
    return first["loc"], problems.get(first["type"]) or re.sub(r"^\w+ should", "must", first["msg"])
