from collections.abc import Mapping
from pathlib import Path
from typing import final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from retecs._code import Code
from retecs._host import Host

__all__ = [
    "VERSION",
    "Chart",
    "Episode",
    "Error",
    "Executions",
    "Feedback",
    "Progress",
    "Results",
    "Sweep",
    "Table",
    "Timeline",
    "View",
    "identify",
    "main",
    "read_history",
    "replay",
]

VERSION: str

class Error(Exception):
    """A call, an input or a run is at fault."""

@final
class View:
    """The candidates of one cycle, before it runs. Each array has an entry for each."""

    def __len__(self) -> int: ...
    @property
    def position(self) -> int:
        """The cycle's position in the history, from 0."""
    @property
    def budget(self) -> float:
        """The seconds that the schedule may take."""
    @property
    def test_count(self) -> int:
        """The number of tests so far. Every id is below it."""
    @property
    def changed(self) -> list[str]:
        """The files that this cycle's change touched."""
    @property
    def ids(self) -> NDArray[np.int64]:
        """The tests' ids, which never change."""
    @property
    def names(self) -> list[str]: ...
    @property
    def durations(self) -> NDArray[np.float64]:
        """The seconds that the scheduler charges for each."""
    @property
    def runs(self) -> NDArray[np.int64]:
        """The number of known verdicts."""
    @property
    def failures(self) -> NDArray[np.int64]:
        """The number of known failures."""
    @property
    def since_run(self) -> NDArray[np.float64]:
        """How many cycles ago the newest known verdict was, or infinity."""
    @property
    def since_failure(self) -> NDArray[np.float64]:
        """How many cycles ago the newest known failure was, or infinity."""
    @property
    def features(self) -> NDArray[np.float64]:
        """The data set's features, a column each. NaN is an unknown value."""
    @property
    def feature_names(self) -> list[str]: ...
    def verdicts(self, count: int = 4) -> NDArray[np.float64]:
        """The newest known verdicts, the newest first: 1 failed, 0 passed, NaN where it has fewer."""
    def state(self, history: int = 4) -> NDArray[np.float32]:
        """RETECS's state: the duration over the budget, the age, and the newest verdicts padded with 1."""

@final
class Feedback:
    """What the protocol reveals after a cycle. But for `schedule`, each array has an entry for each candidate."""

    @property
    def schedule(self) -> NDArray[np.int64]:
        """The indices of the candidates that ran, in their order."""
    @property
    def known(self) -> NDArray[np.bool_]:
        """Whether its verdict is revealed."""
    @property
    def failed(self) -> NDArray[np.bool_]:
        """Whether it is known to have failed."""
    @property
    def rewards(self) -> NDArray[np.float64]:
        """Its reward: by `tcfail`, unless the sweep names another."""

@final
class Executions:
    """What a reward is given. Each array has an entry for each candidate."""

    def __len__(self) -> int: ...
    @property
    def ranks(self) -> NDArray[np.int64]:
        """Its rank in the schedule, from 1, or 0 if it was not scheduled."""
    @property
    def detected(self) -> NDArray[np.bool_]:
        """Whether it was scheduled and failed."""
    @property
    def failures_before(self) -> NDArray[np.int64]:
        """The failures that were ranked before it, or 0 if it was not scheduled."""
    @property
    def durations(self) -> NDArray[np.float64]: ...
    @property
    def runs(self) -> NDArray[np.int64]:
        """The number of its verdicts that were known before this cycle."""
    @property
    def failures(self) -> NDArray[np.int64]:
        """The failures among those."""

@final
class Table:
    @property
    def id(self) -> str: ...
    def text(self) -> str: ...
    def markdown(self) -> str: ...
    def latex(self) -> str: ...
    def columns(self) -> list[tuple[str, list[str | float | None]]]: ...

@final
class Chart:
    @property
    def id(self) -> str: ...
    @property
    def title(self) -> str: ...
    @property
    def caption(self) -> str: ...
    def svg(self) -> str: ...
    def png(self) -> bytes: ...

@final
class Results:
    def __new__(cls, path: Path) -> Results: ...
    @property
    def folder(self) -> Path: ...
    @property
    def findings(self) -> list[str]: ...
    @property
    def warnings(self) -> list[str]: ...
    @property
    def tables(self) -> list[Table]: ...
    @property
    def charts(self) -> list[Chart]: ...
    def summary_parquet(self) -> bytes: ...
    def write_cycles(self, path: Path) -> None: ...
    def explain(self, asked: Mapping[str, object], host: Host) -> tuple[Table, list[str]]:
        """The cycle, and the other cells that fit."""

@final
class Progress:
    def __new__(cls) -> Progress: ...
    @property
    def runs(self) -> int: ...
    @property
    def ended(self) -> int: ...
    def cancel(self) -> None: ...

@final
class Sweep:
    def __new__(cls, path: Path, text: str | None, overrides: list[str], out: Path | None, host: Host) -> Sweep:
        """Without `text` it reads the file."""
    def run(self, jobs: int, shard: str | None, progress: Progress) -> tuple[Results, list[str]]:
        """The results, and the first failure of each cell that had one. 0 jobs are every core."""

@final
class Timeline:
    def __new__(cls, history: bytes, settings: bytes) -> Timeline: ...

@final
class Episode:
    def __new__(cls, sweep: str, host: Host) -> Episode: ...
    @property
    def max_candidates(self) -> int: ...
    @property
    def feature_count(self) -> int: ...
    def reset(self, seed: int) -> View | None: ...
    def step(self, priorities: ArrayLike) -> tuple[float, Feedback | None, View | None]: ...

def identify(library: str) -> None: ...
def main(arguments: list[str], host: Host) -> int: ...
def read_history(sweep: str) -> tuple[bytes, bytes, list[str]]:
    """Its rows and its changed files as CSV, and its warnings."""

def replay(timeline: Timeline, order: bytes, agent: Code | None, reward: Code | None) -> bytes: ...
