"""Under `strict`, nothing that Python is shown depends on what a CI system would not know."""

import json
import random
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import retecs


def everything(shown):
    values = {name: getattr(shown, name) for name in dir(shown) if not name.startswith("_")}
    return {name: np.asarray(value() if callable(value) else value).tolist() for name, value in values.items()}


def note(kind, shown):
    with open("seen.jsonl", "a") as file:
        print(json.dumps([kind, everything(shown)]), file=file)


class Spy(retecs.Agent):
    def rank(self, view):
        note("view", view)
        return view.failures + self.rng.random(len(view))

    def learn(self, view, feedback):
        note("feedback", feedback)


def spying_reward(executions):
    note("reward", executions)
    return executions.detected


@pytest.fixture
def seen(write_history):
    """For each cycle three lines: its view, what its reward was given, and its feedback."""

    def replay(rows, out):
        Path("seen.jsonl").write_text("")
        dataset = {"path": write_history(rows), "features": "lines"}
        retecs.run(datasets=dataset, agents={"type": Spy, "reward": spying_reward}, seeds=1, jobs=1, out=out)
        return Path("seen.jsonl").read_text().splitlines()

    return replay


@pytest.mark.parametrize("seed", range(3))
def test_a_view_does_not_depend_on_its_own_cycle_or_a_later_one(random_rows, seen, seed):
    rng = random.Random(seed)
    rows = random_rows(seed, cycles=12)
    cut = rng.randrange(3, 10)
    future = [
        [cycle, test if cycle == cut else rng.choice(["a", test]), rng.random(), rng.choice(["pass", "fail"]), lines]
        for cycle, test, _, _, lines in rows
        if cycle >= cut
    ]
    rng.shuffle(future)
    real = seen(rows, "real")
    other = seen([row for row in rows if row[0] < cut] + future, "other")
    assert real[: 3 * cut + 1] == other[: 3 * cut + 1]
    assert real != other


@pytest.mark.parametrize("seed", range(3))
def test_nothing_depends_on_the_verdict_of_a_test_that_was_left_out(random_rows, seen, seed):
    rows = random_rows(seed, cycles=12)
    real = seen(rows, "real")
    views, feedbacks = ([json.loads(line)[1] for line in real[start::3]] for start in (0, 2))
    ran = [{view["names"][index] for index in heard["schedule"]} for view, heard in zip(views, feedbacks, strict=True)]
    turned = {"pass": "fail", "fail": "pass"}
    other = [row if row[1] in ran[row[0]] else [*row[:3], turned[row[3]], row[4]] for row in rows]
    assert other != rows
    assert seen(other, "other") == real


MEMORY = []


class Hoarder(retecs.Agent):
    cycles_seen = []

    def rank(self, view):
        assert len(MEMORY) == len(self.cycles_seen) == view.position
        MEMORY.append(view)
        self.cycles_seen.append(view)
        view.durations[:] = -1
        return view.durations


@pytest.mark.parametrize("jobs", [1, 2])
def test_no_run_can_hand_anything_to_another_or_change_the_replay(history, jobs):
    results = retecs.run(datasets=history, agents=Hoarder, seeds=5, jobs=jobs)
    assert results.summary.filter(pl.col("agent") == "Hoarder")["seeds"].item() == 5
    assert MEMORY == Hoarder.cycles_seen == []
