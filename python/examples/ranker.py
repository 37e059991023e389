"""LambdaMART with LightGBM, fitted again every few failing cycles on the verdicts that were revealed."""

import lightgbm
import numpy as np
from numpy.typing import NDArray

import retecs

# LightGBM takes no larger query.
MAX_QUERY = 10_000


class Ranker(retecs.Agent):
    def __init__(self, trees: int = 30, refit_every: int = 20) -> None:
        self.trees = trees
        self.refit_every = refit_every
        self.model: lightgbm.Booster | None = None
        self.inputs: list[NDArray[np.float64]] = []
        self.labels: list[NDArray[np.bool_]] = []

    def rank(self, view: retecs.View) -> NDArray[np.float64]:
        rate = (view.failures + 1) / (view.runs + 2)
        columns = [rate, view.durations, view.since_run, view.since_failure, view.verdicts(4), view.features]
        self.x = np.column_stack(columns)
        return rate if self.model is None else np.asarray(self.model.predict(self.x, num_threads=1))

    def learn(self, view: retecs.View, feedback: retecs.Feedback) -> None:
        if not feedback.failed.any():
            return
        self.inputs.append(self.x[feedback.known][:MAX_QUERY])
        self.labels.append(feedback.failed[feedback.known][:MAX_QUERY])
        if len(self.labels) % self.refit_every == 0:
            sizes = [len(labels) for labels in self.labels]
            data = lightgbm.Dataset(np.vstack(self.inputs), np.concatenate(self.labels), group=sizes)
            settings = {"objective": "lambdarank", "num_leaves": 8, "num_threads": 1, "seed": self.seed, "verbose": -1}
            self.model = lightgbm.train(settings, data, self.trees)
