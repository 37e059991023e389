"""Tells the user's own modules, which may be edited at any time, from installed ones."""

import contextlib
import functools
import importlib
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import ModuleType

# Each run looks for the user's modules among thousands, so the others are remembered.
NOT_OWN = {"__main__"}


def is_own(module_name: str | None, package: str = "") -> bool:
    """Whether the module is the user's. All of `package` is, even if it is installed."""
    top = (module_name or "").partition(".")[0]
    if top == "retecs":
        return False
    module = sys.modules.get(module_name or "")
    if module is None or top == "__main__":
        return True
    file = vars(module).get("__file__") or next(iter(vars(module).get("__path__") or []), None)
    if not isinstance(file, str) or Path(file).suffix not in (".py", ""):
        return False
    return top == package or not is_installed(file)


@functools.cache
def is_installed(file: str) -> bool:
    path = Path(file)
    in_packages = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    return in_packages or path.is_relative_to(sysconfig.get_path("stdlib"))


def own_modules() -> dict[str, ModuleType]:
    """Those that are imported now, but for the main program."""
    own = {}
    for name in set(sys.modules) - NOT_OWN:
        if isinstance(sys.modules[name], ModuleType) and is_own(name):
            own[name] = sys.modules[name]
        else:
            NOT_OWN.add(name)
    return own


@contextlib.contextmanager
def fresh_imports(folders: Sequence[str]) -> Iterator[None]:
    """Within it, the user's own modules are imported from their files again, from `folders` first.
    At the end those imports are undone."""
    hidden = {name: sys.modules.pop(name) for name in own_modules()}
    path = list(sys.path)
    sys.path[:0] = folders
    importlib.invalidate_caches()
    # Python takes compiled code for current if its source has the same size and second.
    was_set, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.dont_write_bytecode = was_set
        for name in own_modules():
            del sys.modules[name]
        sys.modules.update(hidden)
        sys.path[:] = path
