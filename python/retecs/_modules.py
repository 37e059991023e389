"""Tells the user's own modules, which may be edited at any time, from installed ones."""

import contextlib
import functools
import importlib
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from pathlib import Path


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


@contextlib.contextmanager
def fresh_imports(folders: Sequence[str]) -> Iterator[None]:
    """Looks for modules in `folders` first. The user's own are forgotten at the end, so that the
    next import reads their files again."""
    known = set(sys.modules)
    added = [folder for folder in folders if folder not in sys.path]
    sys.path[:0] = added
    importlib.invalidate_caches()
    # Python takes compiled code for current if its source has the same size and second.
    was_set, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.dont_write_bytecode = was_set
        for folder in added:
            sys.path.remove(folder)
        for name in [name for name in set(sys.modules) - known if is_own(name)]:
            del sys.modules[name]
