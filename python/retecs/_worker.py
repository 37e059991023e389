"""A process that does runs. It reads pickled jobs from standard input, and answers on standard output.

It is started afresh and not forked, since the caller has threads. It never imports the caller's
script, which therefore needs no `if __name__ == "__main__"`.
"""

from __future__ import annotations

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from retecs import _native
from retecs._modules import fresh_imports, own_modules

if TYPE_CHECKING:
    from retecs._code import Code

# Each core has a worker already, so libraries should start no threads of their own.
THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS")
# The caller's path comes first, so that the worker finds the same packages.
START = "import sys; sys.path[:] = sys.argv[1:]; from retecs._worker import serve; serve()"


class Job(NamedTuple):
    """The history and the code are named by their keys."""

    history: str
    settings: bytes
    order: bytes
    agent: str | None
    reward: str | None


class Runner:
    """Does runs in this process."""

    def __init__(self) -> None:
        self.timelines: dict[tuple[str, bytes], _native.Timeline] = {}

    def run(self, job: Job, histories: Mapping[str, bytes], codes: Mapping[str, Code]) -> bytes:
        key = (job.history, job.settings)
        if key not in self.timelines:
            self.timelines[key] = _native.Timeline(histories[job.history], job.settings)
        agent, reward = (codes[checksum] if checksum else None for checksum in (job.agent, job.reward))
        used = [code for code in (agent, reward) if code]
        with fresh_imports([folder for code in used for folder in code.folders]):
            answer = _native.replay(self.timelines[key], job.order, agent, reward)
            check_imports(used)
        return answer


def check_imports(codes: list[Code]) -> None:
    """A result must not be stored under checksums that leave out code which it depends on."""
    for module in own_modules().values():
        if file := vars(module).get("__file__"):
            path = Path(file).resolve()
            if all(code.imports.get(path) != path.read_bytes() for code in codes):
                raise _native.Error(
                    f"{file} was imported as the agent ran, and has been edited since the sweep began or is not named "
                    "by a plain import statement; import it at the top of your file"
                )


class Worker:
    """Has another process do runs. Each history and each code is sent to it once."""

    def __init__(self) -> None:
        # With one hash seed, the order of a set is the same in every worker.
        environment = {"PYTHONHASHSEED": "0", **dict.fromkeys(THREAD_LIMITS, "1"), **os.environ}
        self.process = subprocess.Popen(
            [sys.executable, "-c", START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
        )
        self.sent: set[str | None] = {None}

    def run(self, job: Job, histories: Mapping[str, bytes], codes: Mapping[str, Code]) -> bytes:
        assert self.process.stdin and self.process.stdout
        new_histories = {} if job.history in self.sent else {job.history: histories[job.history]}
        new_codes = {key: codes[key] for key in (job.agent, job.reward) if key and key not in self.sent}
        self.sent.update((job.history, job.agent, job.reward))
        try:
            pickle.dump((job, new_histories, new_codes), self.process.stdin)
            self.process.stdin.flush()
            answer: bytes | str = pickle.load(self.process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError) as error:
            self.stop()
            raise _native.Error(f"its Python process ended with the code {self.process.returncode}") from error
        if isinstance(answer, str):
            raise _native.Error(answer)
        return answer

    def has_ended(self) -> bool:
        return self.process.poll() is not None

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        for pipe in (self.process.stdin, self.process.stdout):
            with contextlib.suppress(OSError):
                assert pipe
                pipe.close()


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # An agent may read and print as it likes, so the pipes are moved out of its way.
    jobs = os.fdopen(os.dup(0), "rb")
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    threading.Thread(target=end_with, args=(os.getppid(),), daemon=True).start()

    runner = Runner()
    histories: dict[str, bytes] = {}
    codes: dict[str, Code] = {}
    with contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            job, new_histories, new_codes = pickle.load(jobs)
            histories.update(new_histories)
            codes.update(new_codes)
            answer: bytes | str
            try:
                answer = runner.run(job, histories, codes)
            except _native.Error as error:
                answer = str(error)
            pickle.dump(answer, answers)
            answers.flush()


def end_with(parent: int) -> None:
    """A caller that is killed cannot stop its workers, and a run may take long."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)
