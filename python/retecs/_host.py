"""Loads the Python code that a sweep names, and finds a process for each of its runs."""

from __future__ import annotations

import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from retecs._native import Error
from retecs._worker import Job, Runner, Worker

if TYPE_CHECKING:
    from retecs._code import Code

# Starts the reference of an object that the caller gave, and that is in no file.
LIVE = "<live>:"


class Host:
    """The sweep's threads call it. Each has a worker process, so that none waits for another's GIL."""

    def __init__(self, call_here: Callable[[Callable[[], bytes]], bytes] = lambda call: call()) -> None:
        self.call_here = call_here
        self.live: list[object] = []
        self.codes: dict[str, Code] = {}
        self.histories: dict[str, bytes] = {}
        self.runner = Runner()
        self.workers: dict[int, Worker] = {}
        self.lock = threading.Lock()
        self.is_closed = False

    def __enter__(self) -> Host:
        return self

    def __exit__(self, *_: object) -> None:
        with self.lock:
            self.is_closed = True
        for worker in self.workers.values():
            worker.stop()

    def reference_to(self, target: object) -> str:
        self.live.append(target)
        return f"{LIVE}{len(self.live) - 1}"

    def load_agent(self, reference: str, folder: Path) -> Code:
        return self.load(reference, folder, check_agent)

    def load_reward(self, reference: str, folder: Path) -> Code:
        return self.load(reference, folder, check_reward)

    def load(self, reference: str, folder: Path, check: Callable[[object], None]) -> Code:
        # NumPy is slow to import, and most commands do not need it.
        from retecs import _code

        if reference.startswith(LIVE):
            target = self.live[int(reference.removeprefix(LIVE))]
            check(target)
            code = _code.freeze(target)
        else:
            code = _code.load(reference, folder, check)
        self.codes[code.checksum] = code
        return code

    def has_history(self, key: str) -> bool:
        return key in self.histories

    def add_history(self, key: str, history: bytes) -> None:
        self.histories[key] = history

    def replay(
        self, history: str, settings: bytes, order: bytes, agent: str | None, reward: str | None, is_alone: bool
    ) -> bytes:
        """A sweep with one thread needs no other process, and so can be debugged."""
        job = Job(history, settings, order, agent, reward)
        if is_alone:
            return self.call_here(lambda: self.runner.run(job, self.histories, self.codes))
        return self.worker().run(job, self.histories, self.codes)

    def worker(self) -> Worker:
        thread = threading.get_ident()
        with self.lock:
            if self.is_closed:
                raise Error("the sweep has been stopped")
            if thread not in self.workers or self.workers[thread].has_ended():
                self.workers[thread] = Worker()
            return self.workers[thread]


def check_agent(target: object) -> None:
    from retecs._code import is_agent

    if not is_agent(target):
        raise Error(f"{getattr(target, '__name__', type(target).__name__)} is not a subclass of retecs.Agent")


def check_reward(target: object) -> None:
    if not callable(target) or isinstance(target, type):
        raise Error(f"a reward must be a function, and {getattr(target, '__name__', target)} is not")
