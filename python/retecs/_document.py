"""Turns a call's arguments into the text of a sweep file. JSON is YAML."""

from __future__ import annotations

import hashlib
import io
import json
import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from retecs._host import Host

if TYPE_CHECKING:
    import polars as pl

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

    def parameter(value: object) -> object:
        if isinstance(value, list):
            return [parameter(item) for item in value]
        return repr(value) if value is None or isinstance(value, (tuple, dict)) else value

    def block(given: Mapping[str, object]) -> dict[str, object]:
        return {
            key: [named(item) for item in as_list(value)] if key in LIST_KEYS else parameter(value)
            for key, value in given.items()
        }

    return [block(agent) if isinstance(agent, Mapping) else named(agent) for agent in as_list(agents)]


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
    polars = sys.modules.get("polars")
    return polars is not None and isinstance(value, polars.DataFrame)


def write_frame(frame: pl.DataFrame, folder: Path) -> Path:
    buffer = io.BytesIO()
    frame.rechunk().write_parquet(buffer)
    content = buffer.getvalue()
    path = folder / f"{hashlib.sha256(content).hexdigest()[:16]}.parquet"
    if not path.exists() or path.stat().st_size != len(content):
        folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return path


def overrides(settings: Mapping[str, object]) -> Iterable[str]:
    return (f"{key}={to_text(value)}" for key, value in settings.items())
