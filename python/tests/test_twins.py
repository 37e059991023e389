"""Python twins of built-in agents and rewards get exactly their scores."""

import math
from collections import defaultdict

import numpy as np
import polars as pl
import pytest

import retecs


class Shortest(retecs.Agent):
    def rank(self, view):
        return -view.durations


class Decayed(retecs.Agent):
    def __init__(self, decay=0.75):
        self.decay = decay
        self.sums = defaultdict(lambda: (0.0, 0.0, 0))

    def rank(self, view):
        rates = []
        for test, runs, verdicts in zip(view.ids, view.runs, view.verdicts(64), strict=True):
            failures, weight, counted = self.sums[test]
            for failed in verdicts[: runs - counted][::-1]:
                failures = self.decay * failures + failed
                weight = self.decay * weight + 1
            self.sums[test] = (failures, weight, runs)
            rates.append((failures + 0.09) / (weight + 0.3))
        return rates


class Ucb(retecs.Agent):
    def __init__(self, c=0.3):
        self.c = c
        self.pulls = np.zeros(1000)
        self.rewards = np.zeros(1000)

    def rank(self, view):
        pulls = self.pulls[view.ids]
        with np.errstate(all="ignore"):
            bonus = self.c * np.sqrt(2 * math.log(max(self.pulls.sum(), 1)) / pulls)
            return np.where(pulls == 0, np.inf, self.rewards[view.ids] / pulls + bonus)

    def learn(self, view, feedback):
        np.add.at(self.pulls, view.ids[feedback.schedule], 1)
        np.add.at(self.rewards, view.ids[feedback.schedule], feedback.rewards[feedback.schedule])


def time_rank(executions):
    return np.where(executions.detected, executions.detected.sum(), executions.failures_before)


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    "twin, original",
    [
        (Shortest, "shortest"),
        ({"type": Decayed, "decay": 0.5}, {"type": "decayed", "decay": 0.5}),
        (Ucb, "ucb"),
        ({"type": Ucb, "c": 2, "reward": "timerank"}, {"type": "ucb", "c": 2, "reward": "timerank"}),
        ({"type": "tableau", "reward": time_rank}, {"type": "tableau", "reward": "timerank"}),
    ],
)
def test_a_twin_scores_alike_in_every_cycle(history, twin, original, jobs):
    settings = {"protocol": ["strict", "paper"], "feedback": ["scheduled", "all"], "budget": [0.3, 1]}
    results = retecs.run(datasets=history, agents=[twin, original], seeds=3, jobs=jobs, **settings)
    cycles = results.cycles.filter(pl.col("agent") != "oracle")
    first, second = (part.select("seed", "napfd", "nrpa", "scheduled") for part in cycles.partition_by("label"))
    assert len(first) == 6 * 3 * 30
    assert first.equals(second)
    assert results.summary["leak_checked"].all()
