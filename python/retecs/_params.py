"""The parameters of a class or a function, whose values a sweep holds as text."""

import ast
import enum
import inspect
import numbers
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from retecs._native import Error

KINDS = ("bool", "int", "float", "str")
# A sweep gives these, or takes them for itself.
RESERVED = ("seed", "type", "class", "label", "reward")
WORDS = {"true": True, "false": False, "none": None, "null": None, "inf": float("inf"), "-inf": float("-inf")}


@dataclass(frozen=True)
class Param:
    name: str
    # One of KINDS, or "any".
    kind: str
    default: str | None
    choices: type[enum.Enum] | None

    @property
    def key(self) -> str:
        """A sweep's keys have no letter case."""
        return self.name.lower()

    def value(self, text: str) -> object:
        if text == "None":
            return None
        if self.choices:
            for member in self.choices:
                if text.lower() in (member.name.lower(), str(member.value).lower()):
                    return member
            raise Error(f"`{self.key}` must be one of {', '.join(self.choices.__members__)}; got `{text}`")
        if self.kind == "str":
            return text
        if self.kind == "float":
            return float(text)
        try:
            return WORDS[text.lower()] if text.lower() in WORDS else ast.literal_eval(text)
        except (ValueError, SyntaxError):
            return text

    def text(self, value: object) -> str:
        """What reads back as `value`."""
        for text in (plain_text(value), repr(value)):
            try:
                found = self.value(text)
            except ValueError:
                continue
            are_numbers = isinstance(found, numbers.Real) and isinstance(value, numbers.Real)
            if (are_numbers or type(found) is type(value)) and found == value:
                return text
        raise Error(f"`{self.name}` cannot be given {value!r} in a sweep; give an instance that has it as the agent")


def plain_text(value: object) -> str:
    return value.name if isinstance(value, enum.Enum) else str(value)


def params_of(target: Callable[..., object]) -> tuple[Param, ...]:
    """Those of a class or a reward that can be given by name."""
    declared = list(inspect.signature(target).parameters.values())[0 if isinstance(target, type) else 1 :]
    spellings = Counter(param.name.lower() for param in declared)
    refused = {*RESERVED, *(key for key, count in spellings.items() if count > 1)}
    by_name = [param for param in declared if param.kind in (param.POSITIONAL_OR_KEYWORD, param.KEYWORD_ONLY)]
    return tuple(describe(param) for param in by_name if param.name.lower() not in refused)


def describe(param: inspect.Parameter) -> Param:
    types: list[Any] = [param.annotation, type(param.default)]
    # An annotation may be the name of its type.
    names = [getattr(each, "__name__", each) for each in types]
    choices = next((each for each in types if enum.Enum in getattr(each, "__mro__", ())), None)
    kind = next((name for name in names if name in KINDS), "any")
    has_text = names[1] in KINDS or isinstance(param.default, enum.Enum)
    return Param(param.name, kind, plain_text(param.default) if has_text else None, choices)
