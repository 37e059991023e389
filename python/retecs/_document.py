"""Turns a call's arguments into the text of a sweep file. JSON is YAML."""

from __future__ import annotations

import hashlib
import json
import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from retecs._host import Host
from retecs._params import Param, params_of, plain_text

# Under these keys a tuple is a list of values. Under any other it is one parameter's value.
LIST_KEYS = ("type", "class", "reward")


def to_text(value: object) -> str:
    return json.dumps(value, default=plain, ensure_ascii=False)


def plain(value: Any) -> object:
    """A path, a NumPy value or a range, as JSON can hold it."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, range):
        return list(value)
    raise TypeError(f"a sweep cannot hold a {type(value).__name__}; give numbers, text, tuples or lists of them")


def as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, (list, tuple)) else [value]


def agents_part(agents: object, host: Host) -> list[object]:
    """Classes, instances and functions become references to what `host` keeps."""

    def named(value: object) -> object:
        return value if isinstance(value, str) else host.reference_to(value)

    def block(given: Mapping[str, object]) -> dict[str, object]:
        owners = [item for key in LIST_KEYS for item in as_list(given.get(key)) if callable(item)]
        params = {param.key: param for owner in owners for param in params_of(owner)}
        return {
            key: [named(item) for item in as_list(value)] if key in LIST_KEYS else texts(value, params.get(key.lower()))
            for key, value in given.items()
        }

    return [block(agent) if isinstance(agent, Mapping) else named(agent) for agent in as_list(agents)]


def texts(values: Any, param: Param | None) -> object:
    """A parameter's value or values. `param` is known for a class or a function that was given itself."""
    if hasattr(values, "tolist") or isinstance(values, range):
        values = plain(values)
    if isinstance(values, list):
        return [texts(value, param) for value in values]
    return param.text(values) if param else plain_text(values)


def datasets_part(datasets: object, folder: Path) -> list[object]:
    """Data frames become files in `folder`, so that their runs can be resumed and explained."""
    return [stored(dataset, folder) for dataset in as_list(datasets)]


def stored(dataset: Any, folder: Path) -> object:
    if is_frame(dataset):
        dataset = {"path": dataset}
    if not isinstance(dataset, Mapping):
        return dataset
    block = {key: write_frame(value, folder) if is_frame(value) else value for key, value in dataset.items()}
    return {"name": "data", **block} if is_frame(dataset.get("path")) else block


def is_frame(value: object) -> bool:
    libraries = filter(None, map(sys.modules.get, ("polars", "pandas")))
    return any(isinstance(value, library.DataFrame) for library in libraries)


def write_frame(frame: Any, folder: Path) -> Path:
    content = (frame.to_csv(index=False) if hasattr(frame, "to_csv") else frame.write_csv()).encode()
    path = folder / f"{hashlib.sha256(content).hexdigest()[:16]}.csv"
    if not path.exists() or path.stat().st_size != len(content):
        folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return path


def overrides(settings: Mapping[str, object]) -> Iterable[str]:
    return (f"{key}={to_text(value)}" for key, value in settings.items())
