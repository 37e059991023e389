"""LinUCB (Li, Chu, Langford and Schapire, 2010) on RETECS's state and the data set's features."""

import numpy as np
from numpy.typing import NDArray

import retecs


class LinUCB(retecs.Agent):
    def __init__(self, alpha: float = 0.5, history: int = 4) -> None:
        self.alpha = alpha
        self.history = history

    def rank(self, view: retecs.View) -> NDArray[np.float64]:
        self.x = np.hstack([np.ones((len(view), 1)), view.state(self.history), np.nan_to_num(view.features)])
        if view.position == 0:
            self.a = np.eye(self.x.shape[1])
            self.b = np.zeros(self.x.shape[1])
        inverse = np.linalg.inv(self.a)
        uncertainty = np.sqrt((self.x @ inverse * self.x).sum(axis=1))
        return self.x @ inverse @ self.b + self.alpha * uncertainty

    def learn(self, view: retecs.View, feedback: retecs.Feedback) -> None:
        ran = self.x[feedback.schedule]
        self.a += ran.T @ ran
        self.b += ran.T @ feedback.rewards[feedback.schedule]
