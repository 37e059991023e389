"""The bandit of COLEMAN (Prado Lima and Vergilio, TSE 2020), as a user would write it."""

import numpy as np
from numpy.typing import NDArray

import retecs


class Ucb(retecs.Agent):
    def __init__(self, c: float = 0.3) -> None:
        self.c = c
        self.pulls = np.zeros(0)
        self.rewards = np.zeros(0)

    def rank(self, view: retecs.View) -> NDArray[np.float64]:
        if view.test_count > len(self.pulls):
            self.pulls = np.append(self.pulls, np.zeros(view.test_count))
            self.rewards = np.append(self.rewards, np.zeros(view.test_count))
        pulls = np.maximum(self.pulls[view.ids], 1e-9)
        return self.rewards[view.ids] / pulls + self.c * np.sqrt(2 * np.log(self.pulls.sum() + 1) / pulls)

    def learn(self, view: retecs.View, feedback: retecs.Feedback) -> None:
        ran = view.ids[feedback.schedule]
        self.pulls[ran] += 1
        self.rewards[ran] += feedback.rewards[feedback.schedule]
