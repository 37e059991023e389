"""A results folder, with its tables and charts."""

from __future__ import annotations

import os
import tempfile
import warnings
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from retecs import _native
from retecs._host import Host

if TYPE_CHECKING:
    import polars as pl


class Table:
    """A table of a report. It shows itself in a notebook."""

    def __init__(self, native: _native.Table) -> None:
        self._native = native

    @property
    def frame(self) -> pl.DataFrame:
        """Its values in full precision, with an interval's ends in columns of their own."""
        import polars as pl

        return pl.DataFrame([pl.Series(name, values, strict=False) for name, values in self._native.columns()])

    def latex(self) -> str:
        """A `table` float, for booktabs."""
        return self._native.latex()

    def markdown(self) -> str:
        return self._native.markdown()

    def __repr__(self) -> str:
        return self._native.text()

    def _repr_markdown_(self) -> str:
        return self.markdown()


class Chart:
    """A chart of a report. It shows itself in a notebook."""

    def __init__(self, native: _native.Chart) -> None:
        self._native = native
        self.title: str = native.title
        self.caption: str = native.caption

    def svg(self) -> str:
        return self._native.svg()

    def png(self) -> bytes:
        return self._native.png()

    def __repr__(self) -> str:
        return f"<Chart: {self.title}>"

    def _repr_svg_(self) -> str:
        return self.svg()


class Results:
    """The results of one sweep. They stay its own, even if another sweep takes the folder later.

    Attributes:
        folder: The results folder.
        findings: What the report says, in sentences.
        warnings: What a reader must know first.
        tables: By their names in the folder, such as `napfd`.
        charts: By their names in the folder, such as `learning`.
    """

    def __init__(self, native: _native.Results) -> None:
        self._native = native
        self.folder: Path = native.folder
        self.findings: list[str] = native.findings
        self.warnings: list[str] = native.warnings
        self.tables: dict[str, Table] = {table.id: Table(table) for table in native.tables}
        self.charts: dict[str, Chart] = {chart.id: Chart(chart) for chart in native.charts}

    @cached_property
    def summary(self) -> pl.DataFrame:
        """A row for each agent, data set and setting, with the columns of `summary.csv`."""
        import polars as pl

        return pl.read_parquet(self._native.summary_parquet())

    @cached_property
    def cycles(self) -> pl.DataFrame:
        """A row for each run and cycle, with the columns of `cycles.parquet`. It joins `summary` on `id`."""
        import polars as pl

        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "cycles.parquet"
            self._native.write_cycles(path)
            return pl.read_parquet(path.read_bytes())

    def explain(
        self,
        agent: str | type | None = None,
        *,
        dataset: str | None = None,
        budget: float | str | None = None,
        id: str | None = None,
        seed: int = 0,
        cycle: int | str | None = None,
    ) -> Table:
        """One cycle of one run, as `retecs explain` shows it. By default it is the latest with a missed failure."""
        asked = {
            "agent": agent.__name__ if isinstance(agent, type) else agent,
            "dataset": dataset,
            "budget": None if budget is None else str(budget),
            "id": id,
            "seed": seed,
            "cycle": None if cycle is None else str(cycle),
        }
        table, other_cells = self._native.explain(asked, Host())
        if other_cells:
            warnings.warn(f"{len(other_cells)} more fit the arguments, such as {other_cells[0]}", stacklevel=2)
        return Table(table)

    def __repr__(self) -> str:
        lead = [repr(table) for table in list(self.tables.values())[:1]]
        return "\n".join([*lead, *(f"- {line}" for line in self.warnings + self.findings)])

    def _repr_markdown_(self) -> str:
        return "".join(table.markdown() for table in list(self.tables.values())[:1])


def open_results(folder: str | os.PathLike[str]) -> Results:
    """Read a results folder. Nothing in it is changed."""
    return Results(_native.Results(Path(folder)))
