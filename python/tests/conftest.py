import csv
import random
import subprocess
import sys

import pytest


@pytest.fixture(autouse=True)
def sandbox(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RETECS_OFFLINE", "1")
    monkeypatch.setenv("RETECS_CACHE_DIR", str(tmp_path / "cache"))


@pytest.fixture
def random_rows():
    """Synthetic rows of cycle, test, duration, verdict and a feature. Tests come, go and repeat."""

    def make(seed, cycles=30):
        rng = random.Random(seed)
        rows = []
        for cycle in range(cycles):
            for _ in range(rng.randint(1, 20)):
                test = rng.randrange(min(12, cycle + 3))
                verdict = "fail" if rng.random() < 0.6 / (1 + test % 5) else "pass"
                rows.append([cycle, f"synthetic_test_{test}", rng.randrange(20) / 4, verdict, (test + cycle) % 7])
        return rows

    return make


@pytest.fixture
def write_history():
    def write(rows, name="synthetic.csv"):
        with open(name, "w", newline="") as file:
            csv.writer(file).writerows([["cycle", "test", "duration", "verdict", "lines"], *rows])
        return name

    return write


@pytest.fixture
def history(random_rows, write_history):
    return write_history(random_rows(1))


@pytest.fixture
def python():
    """Runs Python with these arguments, and gives all that it prints."""

    def run(*arguments, code=0):
        done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run
