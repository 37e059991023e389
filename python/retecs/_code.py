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
from retecs._params import params_of
from retecs._snapshot import snapshot


@dataclass(frozen=True)
class Code:
    name: str
    checksum: str
    # The key, the kind and the default of each.
    params: tuple[tuple[str, str, str | None], ...]
    # The reference and the folder by which it can be loaded again.
    source: tuple[str, Path] | None
    # Where the modules are that it imports as it runs.
    folders: tuple[str, ...]
    # The content of their files, as the checksum has it.
    imports: dict[Path, bytes]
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
            arguments = arguments_for(target, given)
            if "seed" in inspect.signature(target).parameters:
                arguments["seed"] = seed
            type(agent).__init__(agent, **arguments)
        return agent

    def new_reward(self, given: dict[str, str]) -> Callable[..., object]:
        target = self.copy()
        return functools.partial(target, **arguments_for(target, given))

    def copy(self) -> Any:
        for file, lines in self.lines.items():
            linecache.cache[file] = (0, None, lines, file)
        return pickle.loads(self.pickled)


def arguments_for(target: Callable[..., object], given: dict[str, str]) -> dict[str, object]:
    """`target` is the run's own copy, so that an enum's member is one of the copied enum."""
    return {param.name: param.value(given[param.key]) for param in params_of(target) if param.key in given}


def freeze(target: Any, source: tuple[str, Path] | None = None, folders: tuple[str, ...] = ()) -> Code:
    """`target` is a subclass of `Agent`, an instance of one, or a reward."""
    name = getattr(target, "__name__", type(target).__name__).strip("<>")
    package = (target.__module__ or "").partition(".")[0] if is_agent(target) or inspect.isfunction(target) else ""
    declared = () if isinstance(target, Agent) else params_of(target)
    params = tuple((param.key, param.kind, param.default) for param in declared)
    try:
        fingerprint = Fingerprint(package).add(target, params)
        pickled = snapshot(target, package)
    except (TypeError, pickle.PicklingError, RecursionError) as error:
        raise Error(
            f"{name} cannot be copied for each run, since it refers to something that cannot be pickled "
            f"({error}); make that within __init__"
        ) from error
    lines = {file: linecache.getlines(file) for file in fingerprint.files if not Path(file).exists()}
    return Code(name, fingerprint.hash.hexdigest(), params, source, folders, fingerprint.imports, pickled, lines)


def is_agent(target: object) -> bool:
    return isinstance(target, Agent) or (isinstance(target, type) and issubclass(target, Agent))


def load(reference: str, folder: Path, check: Callable[[object], None]) -> Code:
    """`reference` is `FILE.py:NAME` or `MODULE:NAME`, and is looked for from `folder`."""
    place, _, name = reference.rpartition(":")
    if not place:
        raise Error(f"write `{reference}` as FILE.py:NAME or MODULE:NAME")
    folder = folder.absolute()
    file = folder / place
    root, module_name = locate(file) if place.endswith(".py") else (folder, place)
    path = list(sys.path)
    with fresh_imports([str(root)]):
        module = importlib.import_module(module_name) if module_name else run_file(file)
        if not hasattr(module, name):
            raise Error(f"{place} has no `{name}`")
        check(getattr(module, name))
        # The module may have added folders of its own.
        folders = tuple(entry for entry in sys.path if entry == str(root) or entry not in path)
        return freeze(getattr(module, name), (reference, folder), folders)


def locate(file: Path) -> tuple[Path, str | None]:
    """The folder that the file's imports start from, and its module's name if it is in a package."""
    root = file.parent
    while (root / "__init__.py").exists() and root != root.parent:
        root = root.parent
    is_in_package = root != file.parent and file.exists()
    return root, ".".join(file.relative_to(root).with_suffix("").parts) if is_in_package else None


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
