"""Edited code never gets a stale result, and unchanged code is not run again."""

import importlib
import os
import sys
import textwrap
from pathlib import Path

import polars as pl
import pytest

import retecs

AGENT = """
import dataclasses, functools, numpy as np, retecs
import helper
from helper import Base
SIGN = 1
TABLE = np.array([1.0])
WORDS = {"a", "b", "c"}

@functools.cache
def cached():
    return 1.0

@dataclasses.dataclass
class Mine(Base):
    scale: float = 1.0

    def rank(self, view):
        import late
        factor = SIGN * TABLE[0] * cached() * self.scale * helper.factor() * late.FACTOR * super().factor
        return factor * view.durations * len(WORDS)
"""
HELPER = """
import retecs
def factor():
    return +1
class Base(retecs.Agent):
    @property
    def factor(self):
        return 1.00
"""
EDITS = [
    ("mine.py", "SIGN = 1", "SIGN = -1"),
    ("mine.py", "[1.0]", "[-1.0]"),
    ("mine.py", "return 1.0", "return -1.0"),
    ("mine.py", "float = 1.0", "float = -1.0"),
    ("mine.py", "return factor", "return -factor"),
    ("helper.py", "+1", "-1"),
    ("helper.py", "1.00", "-1.0"),
    ("late.py", "+1", "-1"),
]


@pytest.fixture
def project(history):
    Path("mine.py").write_text(AGENT)
    Path("helper.py").write_text(HELPER)
    Path("late.py").write_text("FACTOR = +1")
    Path("sweep.yaml").write_text(f"{{datasets: {history}, seeds: 2, agents: {{type: python, class: 'mine.py:Mine'}}}}")


def napfd(results):
    return results.summary.filter(pl.col("agent") == "Mine")["napfd"].item()


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_edit_is_run_again_within_one_process(project, jobs):
    scores = [napfd(retecs.run("sweep.yaml", jobs=jobs))]
    for name, old, new in EDITS:
        Path(name).write_text(Path(name).read_text().replace(old, new))
        scores.append(napfd(retecs.run("sweep.yaml", jobs=jobs)))
    assert scores[0] != scores[1]
    assert scores == [scores[index % 2] for index in range(len(scores))]


def test_shards_and_later_processes_share_the_runs_of_unchanged_code(project, python):
    for shard in ("1/2", "2/2"):
        python("-m", "retecs", "run", "sweep.yaml", "--shard", shard)
    Path("mine.py").write_text("# A comment moves every line.\n" + AGENT)
    assert "0 runs done now" in python("-m", "retecs", "run", "sweep.yaml")
    assert "Cycle 7 of Mine" in python("-m", "retecs", "explain", "retecs-out/sweep", "--cycle", "7")
    Path("late.py").write_text("FACTOR = -1")
    assert "does not repeat" in python("-m", "retecs", "explain", "retecs-out/sweep", code=2)


def test_a_script_without_a_guard_resumes_and_can_be_explained_afterwards(history, python):
    script = f"""
        import retecs
        class Quickest(retecs.Agent):
            def rank(self, view):
                if view.position == 0:
                    print("ranking")
                return -view.durations
        print(retecs.run(datasets="{history}", agents=[Quickest], seeds=3, jobs=2, out="out").summary.height)
    """
    Path("script.py").write_text(textwrap.dedent(script))
    assert python("script.py").count("ranking") == 3
    assert python("script.py") == "2\n"
    Path("script.py").unlink()
    assert "Cycle 9 of Quickest" in python("-m", "retecs", "explain", "out", "--seed", "2", "--cycle", "9")


def test_a_cell_that_runs_again_with_another_constant_gets_new_results(history):
    cell = {"__name__": "__main__", "retecs": retecs, "SIGN": 1}
    exec("class Mine(retecs.Agent):\n def rank(self, view): return SIGN * view.durations", cell)
    first = retecs.run(datasets=history, agents=cell["Mine"], seeds=1, jobs=1)
    cell["SIGN"] = -1
    second = retecs.run(datasets=history, agents=cell["Mine"], seeds=1, jobs=1)
    assert napfd(first) != napfd(second)


def test_two_classes_of_one_name_stay_apart(history):
    def make(sign):
        return type("sort", (retecs.Agent,), {"rank": lambda self, view: sign * view.durations})

    results = retecs.run(datasets=history, agents=[make(1), make(-1), "sort"], seeds=1)
    assert results.summary["agent"].to_list() == ["oracle", "sort", "sort 2", "sort 3"]
    assert results.summary["napfd"].n_unique() == 4


class Late(retecs.Agent):
    def rank(self, view):
        import store

        assert len(store.SEEN) == view.position
        store.SEEN.append(view)
        return store.SIGN * float(os.environ.get("SIGN", 1)) * view.durations


def test_a_module_that_the_caller_has_imported_is_read_afresh_for_each_run(history, monkeypatch, tmp_path):
    def score():
        return retecs.run(datasets=history, agents=Late, seeds=2, jobs=1).summary["napfd"][0]

    monkeypatch.syspath_prepend(tmp_path)
    Path("store.py").write_text("SEEN = []\nSIGN = 1")
    store = importlib.import_module("store")
    first = score()
    Path("store.py").write_text("SEEN = []\nSIGN = -1")
    assert score() != first
    monkeypatch.setenv("SIGN", "-1")
    assert score() == first
    assert sys.modules.pop("store") is store and store.SEEN == []


def test_an_import_that_cannot_be_followed_fails_the_run(project):
    Path("mine.py").write_text(AGENT.replace("import late", "late = __import__('late')"))
    with pytest.raises(retecs.RunError, match="late.py was imported as the agent ran"):
        retecs.run("sweep.yaml")


def test_a_file_in_a_package_may_import_its_neighbours(history):
    Path("lab").mkdir()
    Path("lab/__init__.py").write_text("SIGN = 1")
    agent = "class Mine(retecs.Agent):\n def rank(self, view): return SIGN * view.durations"
    Path("lab/model.py").write_text(f"import retecs\nfrom . import SIGN\n{agent}")
    assert napfd(retecs.run(datasets=history, agents="lab/model.py:Mine", seeds=1)) > 0
