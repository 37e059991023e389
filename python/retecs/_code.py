"""An agent or a reward, frozen as it was when its sweep was read."""

import functools
import importlib
import inspect
import linecache
import pickle
import random
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from retecs._agent import Agent
from retecs._fingerprint import Fingerprint
from retecs._modules import fresh_imports
from retecs._native import Error
from retecs._params import Param, params_of
from retecs._snapshot import snapshot


@dataclass(frozen=True)
class Code:
    name: str
    checksum: str
    params: tuple[Param, ...]
    # The reference and the folder by which it can be loaded again.
    source: tuple[str, Path] | None
    # Where the modules are that it imports as it runs.
    folders: tuple[str, ...]
    pickled: bytes
    # The lines of its files, for tracebacks. A notebook's cells are in no file.
    lines: dict[str, list[str]]

    def new_agent(self, given: dict[str, str], seed: int) -> Agent:
        random.seed(seed)
        np.random.seed(seed)
        target = self.copy()
        agent: Agent = object.__new__(target) if isinstance(target, type) else target
        vars(agent).update(seed=seed, rng=np.random.default_rng(seed))
        if isinstance(target, type):
            arguments = self.arguments(given)
            if "seed" in inspect.signature(target).parameters:
                arguments["seed"] = seed
            type(agent).__init__(agent, **arguments)
        return agent

    def new_reward(self, given: dict[str, str]) -> Callable[..., object]:
        return functools.partial(self.copy(), **self.arguments(given))

    def copy(self) -> Any:
        for file, lines in self.lines.items():
            linecache.cache[file] = (0, None, lines, file)
        return pickle.loads(self.pickled)

    def arguments(self, given: dict[str, str]) -> dict[str, object]:
        return {param.name: param.value(given[param.key]) for param in self.params if param.key in given}


def freeze(target: Any, source: tuple[str, Path] | None = None, folders: tuple[str, ...] = ()) -> Code:
    """`target` is a subclass of `Agent`, an instance of one, or a reward."""
    name = getattr(target, "__name__", type(target).__name__).strip("<>")
    package = (target.__module__ or "").partition(".")[0] if is_agent(target) or inspect.isfunction(target) else ""
    params = () if isinstance(target, Agent) else params_of(target, skip=0 if isinstance(target, type) else 1)
    try:
        fingerprint = Fingerprint(package).add(target, params)
        pickled = snapshot(target, package)
    except (TypeError, pickle.PicklingError, RecursionError) as error:
        raise Error(
            f"{name} cannot be copied for each run, since it refers to something that cannot be pickled "
            f"({error}); make that within __init__"
        ) from error
    lines = {file: linecache.getlines(file) for file in fingerprint.files if not Path(file).exists()}
    return Code(name, fingerprint.hash.hexdigest(), params, source, folders, pickled, lines)


def is_agent(target: object) -> bool:
    return isinstance(target, Agent) or (isinstance(target, type) and issubclass(target, Agent))


def load(reference: str, folder: Path, check: Callable[[object], None]) -> Code:
    """`reference` is `FILE.py:NAME` or `MODULE:NAME`, and is looked for from `folder`."""
    place, _, name = reference.rpartition(":")
    if not place:
        raise Error(f"write `{reference}` as FILE.py:NAME or MODULE:NAME")
    folder = folder.absolute()
    file = folder / place
    folders = (str(file.parent if place.endswith(".py") else folder),)
    with fresh_imports(folders):
        module = run_file(file) if place.endswith(".py") else importlib.import_module(place)
        if not hasattr(module, name):
            raise Error(f"{place} has no `{name}`")
        check(getattr(module, name))
        return freeze(getattr(module, name), (reference, folder), folders)


def run_file(file: Path) -> ModuleType:
    """Runs it as a module of its own, whatever has been imported under its name."""
    try:
        source = file.read_bytes()
    except OSError as error:
        raise Error(f"cannot read {file}: {error.strerror}") from error
    module = ModuleType(f"retecs_file_{file.stem}")
    module.__file__ = str(file)
    # Data classes look their module up.
    sys.modules[module.__name__] = module
    exec(compile(source, file, "exec"), vars(module))
    return module
