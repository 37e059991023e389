"""Histories as data frames."""

from __future__ import annotations

import os
import warnings
from typing import TYPE_CHECKING, Any

from retecs import _document, _native

if TYPE_CHECKING:
    import polars as pl

TEXT_COLUMNS = ("cycle", "test", "verdict", "LastResults", "report")


def load_history(source: str | os.PathLike[str], **reading: Any) -> pl.DataFrame:
    """A history as a sweep reads it: `cycle`, `test`, `duration` in seconds and `verdict`, oldest first.

    Args:
        source: A name of the catalog, or a file.
        reading: For a file, `columns`, `unit`, `features` and `changes`, as in a sweep.
    """
    return read(source, reading)[0]


def load_changes(source: str | os.PathLike[str], **reading: Any) -> pl.DataFrame:
    """The changed files of that history: `cycle` and `path`."""
    return read(source, reading)[1]


def read(source: str | os.PathLike[str], reading: dict[str, Any]) -> tuple[pl.DataFrame, pl.DataFrame]:
    import polars as pl

    is_file = bool(reading) or isinstance(source, os.PathLike)
    dataset = {"path": source, **reading} if is_file else source
    *tables, problems = _native.read_history(_document.to_text({"datasets": dataset, "agents": "random"}))
    for problem in problems:
        warnings.warn(problem, stacklevel=3)
    rows, changes = (pl.read_csv(table, infer_schema=False) for table in tables)
    rows = rows.with_columns(pl.exclude(TEXT_COLUMNS).cast(pl.Float64))
    # As in cycles.parquet, ids are numbers where all of them are.
    if rows["cycle"].cast(pl.Int64, strict=False).has_nulls():
        return rows, changes
    return rows.cast({"cycle": pl.Int64}), changes.cast({"cycle": pl.Int64})
