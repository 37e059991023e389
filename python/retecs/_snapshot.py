"""Pickles the user's code by value, as it is now. Each loading gives a copy that shares nothing with
the original, so that no run can hand what it has seen to another."""

import functools
import io
import marshal
import sys
from collections.abc import Callable
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

from retecs._modules import is_own

CachedFunction = type(functools.cache(len))
MODULE_MACHINERY = ("__builtins__", "__loader__", "__spec__")


def snapshot(target: object, package: str) -> bytes:
    registered = cloudpickle.list_registry_pickle_by_value()
    own = [module for name, module in list(sys.modules.items()) if is_by_name(name, module) and is_own(name, package)]
    added = [module for module in own if module.__name__ not in registered]
    for module in added:
        cloudpickle.register_pickle_by_value(module)
    try:
        file = io.BytesIO()
        Pickler(file, package).dump(target)
        return file.getvalue()
    finally:
        for module in added:
            cloudpickle.unregister_pickle_by_value(module)


def is_by_name(name: str, module: object) -> bool:
    """Some entries of `sys.modules` are other names for a module, or no module at all."""
    return type(module) is ModuleType and module.__name__ == name


class Pickler(cloudpickle.Pickler):
    def __init__(self, file: io.BytesIO, package: str) -> None:
        super().__init__(file)
        self.package = package

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):
            # cloudpickle would leave out its file's name, which tracebacks and debuggers need.
            return marshal.loads, (marshal.dumps(value),)
        if type(value) is ModuleType and is_own(value.__name__, self.package):
            # As state, its members may refer to the module again.
            members = {name: member for name, member in vars(value).items() if name not in MODULE_MACHINERY}
            return ModuleType, (value.__name__,), members
        if isinstance(value, functools.cached_property):
            # Before Python 3.12 it holds a lock.
            return type(value), (value.func,), {"attrname": value.attrname}
        if isinstance(value, CachedFunction) and is_own(value.__module__, self.package):
            return cached, (value.__wrapped__, value.cache_parameters())
        reduced = super().reducer_override(value)
        if isinstance(value, type) and isinstance(reduced, tuple) and len(reduced) > 2:
            # With its tracking id, cloudpickle would give the original class again in this process.
            make, (*definition, _tracking_id, extra), *state = reduced
            return (make, (*definition, None, extra), *state)
        return reduced


def cached(function: Callable[..., object], parameters: dict[str, Any]) -> Callable[..., object]:
    return functools.lru_cache(**parameters)(function)
