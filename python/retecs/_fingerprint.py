"""A checksum of an object and of all the user's code and data that it refers to.

A pickle would not do: its bytes differ from one process to the next, and with the number of a
notebook's cell. Installed packages count by their name and version.
"""

import dis
import functools
import hashlib
import importlib.util
import inspect
import os
import sys
from collections import ChainMap
from collections.abc import Iterator, MutableMapping
from pathlib import Path
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from retecs._modules import is_installed, is_own

SCALARS = (type(None), bool, int, float, complex, str, type(...))
# Where a thing was defined, and what Python adds to it as it is used.
INCIDENTAL = frozenset(
    "__module__ __dict__ __weakref__ __slotnames__ __firstlineno__ _abc_impl __builtins__ __cached__ "
    "__file__ __loader__ __path__ __spec__ __warningregistry__ "
    "__annotate__ __annotate_func__ __annotations_cache__".split()
)
PICKLE_PROTOCOL = 4


class Fingerprint:
    def __init__(self, package: str, seen: MutableMapping[Any, tuple[int, object]] | None = None) -> None:
        self.package = package
        # The files of the code that it has seen.
        self.files: set[str] = set()
        # The content of the files that this code imports as it runs.
        self.imports: dict[Path, bytes] = {}
        self.hash = hashlib.sha256()
        # Each object is kept with its number, so that no other gets its address.
        self.seen = {} if seen is None else seen

    def add(self, *values: Any) -> "Fingerprint":
        for value in values:
            if type(value) in SCALARS:
                self.hash.update(f"{value!a},".encode())
            elif type(value) is bytes:
                self.hash.update(b"%d:%b" % (len(value), value))
            elif type(value) is tuple:
                self.add("tuple", len(value), *value)
            elif isinstance(value, CodeType):
                self.add_code(value)
            elif self.is_new(id(value), value):
                self.add_object(value)
        return self

    def is_new(self, key: object, value: object) -> bool:
        if key in self.seen:
            self.add("seen", self.seen[key][0])
            return False
        self.seen[key] = (len(self.seen), value)
        return True

    def add_object(self, value: Any) -> None:
        if type(value) is list:
            self.add("list", tuple(value))
        elif type(value) is dict:
            self.add("dict", tuple(value.items()))
        elif type(value) in (set, frozenset):
            # The order of a set differs between processes.
            members = (Fingerprint(self.package, ChainMap({}, self.seen)).add(member) for member in value)
            self.add("set", tuple(sorted(member.hash.digest() for member in members)))
        elif isinstance(value, functools.cached_property):
            self.add(value.func)
        elif isinstance(value, ModuleType):
            self.add_named(value.__name__, "")
            if is_own(value.__name__, self.package):
                self.add_members(value)
        elif isinstance(value, FunctionType) and self.is_own_function(value):
            self.add_function(value)
        elif isinstance(value, type) and is_own(value.__module__, self.package):
            self.add(value.__qualname__, value.__bases__, type(value))
            self.add_members(value)
        elif isinstance(value, (type, FunctionType)):
            self.add_named(value.__module__, value.__qualname__)
        else:
            self.add_reduced(value)

    def is_own_function(self, function: FunctionType) -> bool:
        """A library's decorator makes an inner function, whose closure may hold the user's."""
        return is_own(function.__module__, self.package) or "<locals>" in function.__qualname__

    def add_named(self, module: str | None, name: str) -> None:
        package = sys.modules.get((module or "").partition(".")[0])
        self.add(module, name, str(vars(package).get("__version__")) if package else None)

    def add_members(self, owner: type | ModuleType) -> None:
        for name, member in sorted(vars(owner).items()):
            if name not in INCIDENTAL and not inspect.ismemberdescriptor(member):
                self.add(name, member)

    def add_function(self, function: FunctionType) -> None:
        self.add(function.__code__, function.__defaults__, function.__kwdefaults__)
        self.add(function.__closure__, vars(function))
        for name in names_used(function.__code__, "LOAD_GLOBAL", "LOAD_NAME"):
            if name in function.__globals__:
                self.add(name, function.__globals__[name])
        self.add_imports(function.__code__, function.__globals__.get("__package__"))

    def add_code(self, code: CodeType) -> None:
        self.files.add(code.co_filename)
        self.add(code.co_code, code.co_consts, code.co_names, code.co_varnames, code.co_freevars)
        self.add(code.co_argcount, getattr(code, "co_exceptiontable", None))
        if not {"environ", "getenv"}.isdisjoint(code.co_names):
            self.add(*(os.environ.get(name) for name in code.co_consts if isinstance(name, str)))

    def add_imports(self, code: CodeType, package: str | None) -> None:
        """What `code` imports as it runs is read from disk then, so its files count as they are there."""
        for name in names_used(code, "IMPORT_NAME"):
            for top in {name.partition(".")[0], (package or "").partition(".")[0]} - {"", "retecs", "__main__"}:
                for file in own_files(top):
                    if self.is_new(file, file):
                        source = self.imports[file.resolve()] = file.read_bytes()
                        self.add(source)
                        self.add_imports(compile(source, file, "exec"), None)

    def add_reduced(self, value: Any) -> None:
        """Any other object is what pickling it would keep."""
        reducer = cloudpickle.Pickler.dispatch_table.get(type(value))
        parts = reducer(value) if reducer else value.__reduce_ex__(PICKLE_PROTOCOL)
        if isinstance(parts, str):
            wrapped = None if isinstance(value, BuiltinFunctionType) else getattr(value, "__wrapped__", None)
            self.add(parts, wrapped)
        else:
            self.add(*(tuple(part) if isinstance(part, Iterator) else part for part in parts))


def names_used(code: CodeType, *operations: str) -> Iterator[str]:
    """The names that these operations get in `code`, and in the code within it."""
    yield from (step.argval for step in dis.get_instructions(code) if step.opname in operations)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_used(constant, *operations)


def own_files(module: str) -> list[Path]:
    """The source files of a module or package at the top level, unless it is installed."""
    spec = importlib.util.find_spec(module)
    if spec is None:
        return []
    folders = [folder for folder in spec.submodule_search_locations or [] if not is_installed(folder)]
    if folders:
        return sorted(file for folder in folders for file in Path(folder).rglob("*.py"))
    origin = spec.origin or ""
    return [Path(origin)] if origin.endswith(".py") and not is_installed(origin) else []
