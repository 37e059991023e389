"""Runs a sweep."""

from __future__ import annotations

import contextlib
import os
import queue
import sys
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path
from typing import Any, TypeVar

from retecs import _document, _native
from retecs._errors import RunError
from retecs._host import Host
from retecs._results import Results

T = TypeVar("T")
POLL_SECONDS = 0.1
DEFAULT_NAME = "sweep"


def run(
    sweep: str | os.PathLike[str] | None = None,
    *,
    out: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    shard: str | None = None,
    progress: bool | None = None,
    **keys: Any,
) -> Results:
    """Run what is missing of a sweep, write its report, and give its results.

    Args:
        sweep: A sweep file. `keys` replace its values.
        out: The results folder, by default `retecs-out/NAME`.
        jobs: The cores to use, by default all. With 1, agents run in this thread, for a debugger.
        shard: Such as `"2/8"`: run only that part, and write no report.
        progress: Whether to show a bar, by default on a terminal and in a notebook.
        keys: Those of a sweep file, such as `datasets`, `agents`, `budget`, `score` and `seeds`.
            An agent may be a subclass of `Agent` or an instance, a reward may be a function, and
            a data set may be a polars or pandas data frame.

    Raises:
        Error: The sweep or its data is at fault.
        RunError: Some runs failed. Its message has their tracebacks.
    """
    if jobs is not None and jobs < 1:
        raise _native.Error(f"jobs must be 1 or more, or None for every core; got {jobs}")
    caller = Caller()
    with Host(caller.call) as host:
        native = read_sweep(sweep, keys, None if out is None else Path(out), host)
        watched = _native.Progress()
        try:
            found, failures = caller.wait_for(lambda: native.run(jobs or 0, shard, watched), watched, progress)
        finally:
            watched.cancel()
            caller.close()
    results = Results(found)
    if failures:
        raise RunError("\n\n".join(failures), results)
    if shard is None:
        for warning in results.warnings:
            warnings.warn(warning, stacklevel=2)
    return results


def read_sweep(
    file: str | os.PathLike[str] | None, keys: dict[str, Any], out: Path | None, host: Host
) -> _native.Sweep:
    keys = {key: value for key, value in keys.items() if value is not None}
    for key in keys.keys() & {"agents", "baseline"}:
        agents = _document.agents_part(keys[key], host)
        keys[key] = agents[0] if key == "baseline" else agents
    if "datasets" in keys:
        keys["datasets"] = _document.datasets_part(keys["datasets"], (out or Path("retecs-out")) / "frames")
    if file is not None:
        return _native.Sweep(Path(file), None, list(_document.overrides(keys)), out, host)
    return _native.Sweep(Path("retecs.run"), _document.to_text({"name": DEFAULT_NAME, **keys}), [], out, host)


class Caller:
    """The calling thread, which alone hears Ctrl-C. It waits for the sweep, and does what that hands it."""

    def __init__(self) -> None:
        # None only wakes it.
        self.calls: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = queue.SimpleQueue()
        self.closed: Future[Any] = Future()

    def call(self, work: Callable[[], T]) -> T:
        """From another thread, has the caller do `work`."""
        answer: Future[Any] = Future()
        self.calls.put((work, answer))
        wait([answer, self.closed], return_when=FIRST_COMPLETED)
        return answer.result(timeout=0)

    def close(self) -> None:
        self.closed.set_result(None)

    def wait_for(self, sweep: Callable[[], T], watched: _native.Progress, shows_bar: bool | None) -> T:
        outcome: Future[T] = Future()
        outcome.add_done_callback(lambda _: self.calls.put(None))
        threading.Thread(target=settle, args=(sweep, outcome, BaseException), daemon=True).start()
        with contextlib.closing(Bar(shows_bar)) as bar:
            while not outcome.done():
                with contextlib.suppress(queue.Empty):
                    if call := self.calls.get(timeout=POLL_SECONDS):
                        settle(*call, Exception)
                bar.show(watched)
        return outcome.result()


def settle(work: Callable[[], T], future: Future[T], caught: type[BaseException]) -> None:
    try:
        future.set_result(work())
    except caught as error:
        future.set_exception(error)


class Bar:
    """A progress bar that appears once there is something to run."""

    def __init__(self, is_wanted: bool | None) -> None:
        self.is_wanted = (sys.stderr.isatty() or "ipykernel" in sys.modules) if is_wanted is None else is_wanted
        self.bar: Any = None

    def show(self, watched: _native.Progress) -> None:
        if self.is_wanted and watched.runs:
            from tqdm import tqdm

            if self.bar is None:
                self.bar = tqdm(total=watched.runs, unit="run", leave=False)
            self.bar.update(watched.ended - self.bar.n)

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()
