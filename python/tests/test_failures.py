"""A run that fails stops no other, and Ctrl-C stops all."""

import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import retecs


class Faulty(retecs.Agent):
    def __init__(self, fault="raise"):
        self.fault = fault

    def rank(self, view):
        if self.seed != 1 or view.position < 3:
            return view.durations
        if self.fault == "crash":
            os._exit(7)
        answers = {"none": None, "short": [], "nan": view.durations * float("nan"), "table": view.state()}
        return answers[self.fault]


@pytest.mark.parametrize(
    "fault, message",
    [
        ("raise", r"(?s)cycle number 4.*test_failures.py.*return answers\[self.fault\].*KeyError"),
        ("crash", "ended with the code 7"),
        ("none", "rank must give one number for each candidate, and gave None"),
        ("table", "an array of shape"),
        ("short", "and gave 0"),
        ("nan", "not NaN"),
    ],
)
def test_only_that_run_fails_and_says_why(history, fault, message):
    with pytest.raises(retecs.RunError, match=message) as raised:
        retecs.run(datasets=history, agents=[{"type": Faulty, "fault": fault}, "sort"], seeds=6, jobs=2)
    assert raised.value.results.summary["seeds"].to_list() == [5, 1, 6]


LOCK = threading.Lock()


class Locking(retecs.Agent):
    def rank(self, view):
        return LOCK


@pytest.mark.parametrize(
    "agent, message",
    [
        (dict, "dict is not a subclass of retecs.Agent"),
        ({"type": Faulty, "falut": 1}, "the nearest is `fault`"),
        ("none.py:Mine", "cannot read .*none.py"),
        ("broken.py:Mine", r'(?s)broken.py", line 2.*SyntaxError'),
        (Locking, "cannot be pickled"),
    ],
)
def test_a_wrong_agent_is_refused_before_anything_runs(history, agent, message):
    Path("broken.py").write_text("import retecs\nclass Mine(\n")
    with pytest.raises(retecs.Error, match=message):
        retecs.run(datasets=history, agents=[agent], out="out")
    assert not Path("out").exists()


HANGING = """
import os, pathlib, retecs
class Hanging(retecs.Agent):
    def rank(self, view):
        pathlib.Path(f"{os.getpid()}.pid").touch()
        while True:
            pass
"""
CALL = """
import retecs
try:
    retecs.run("sweep.yaml", jobs={jobs})
except KeyboardInterrupt:
    print("goes on:", retecs.run("sweep.yaml", agents="sort", out="other").summary.height)
"""


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout.strip()
    return state != "" and not state.startswith("Z")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("is_command", [False, True])
def test_ctrl_c_stops_a_hanging_agent_and_leaves_no_process(history, jobs, is_command):
    Path("hanging.py").write_text(HANGING)
    Path("sweep.yaml").write_text(f"{{datasets: {history}, agents: 'hanging.py:Hanging'}}")
    arguments = ["-m", "retecs", "run", "sweep.yaml", f"-j{jobs}"] if is_command else ["-c", CALL.format(jobs=jobs)]
    process = subprocess.Popen(
        [sys.executable, *arguments],
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    wait_until(lambda: len(list(Path().glob("*.pid"))) == jobs)
    # As a notebook may, and unlike a terminal, it signals only that process.
    process.send_signal(signal.SIGINT)
    printed, _ = process.communicate(timeout=60)
    assert (process.returncode, printed) == ((-signal.SIGINT, b"") if is_command else (0, b"goes on: 2\n"))
    wait_until(lambda: not any(is_running(file.stem) for file in Path().glob("*.pid")))
