"""The parameters of a class or a function, whose values a sweep holds as text."""

import ast
import inspect
from collections.abc import Callable
from dataclasses import dataclass

KINDS = ("bool", "int", "float", "str")
# A sweep gives these, or takes them for itself.
RESERVED = ("seed", "type", "class", "label", "reward")


@dataclass(frozen=True)
class Param:
    name: str
    # One of KINDS, or "any".
    kind: str
    default: str | None

    @property
    def key(self) -> str:
        """A sweep's keys have no letter case."""
        return self.name.lower()

    def value(self, text: str) -> object:
        if self.kind == "str":
            return text
        if self.kind == "float":
            return float(text)
        words = {"true": True, "false": False, "none": None, "null": None}
        try:
            return words[text.lower()] if text.lower() in words else ast.literal_eval(text)
        except (ValueError, SyntaxError):
            return text


def params_of(function: Callable[..., object], skip: int) -> tuple[Param, ...]:
    """Those that can be given by name, after the first `skip`."""
    params = []
    for param in list(inspect.signature(function).parameters.values())[skip:]:
        if param.kind not in (param.POSITIONAL_OR_KEYWORD, param.KEYWORD_ONLY) or param.name in RESERVED:
            continue
        annotated = getattr(param.annotation, "__name__", param.annotation)
        of_default = type(param.default).__name__
        kind = annotated if annotated in KINDS else of_default if of_default in KINDS else "any"
        params.append(Param(param.name, kind, str(param.default) if of_default in KINDS else None))
    return tuple(params)
