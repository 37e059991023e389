"""Trains a linear policy in the Gymnasium environment on the first half of a history, by the
cross-entropy method, and evaluates it on the second half.

    python trained.py paintcontrol
"""

import sys

import numpy as np
from numpy.typing import NDArray

import retecs
from retecs.gym import Environment, observe

GENERATIONS = 8
POPULATION = 24
ELITE = 6


class Trained(retecs.Agent):
    def __init__(self, weights: NDArray[np.float64]) -> None:
        self.weights = weights

    def rank(self, view: retecs.View) -> NDArray[np.float64]:
        return observe(view) @ self.weights


def episode_return(environment: Environment, weights: NDArray[np.float64]) -> float:
    observation, _ = environment.reset(seed=0)
    total = 0.0
    is_over = False
    while not is_over:
        observation, reward, is_over, _, _ = environment.step(np.tanh(observation["candidates"] @ weights))
        total += reward
    return total


def train(environment: Environment) -> NDArray[np.float64]:
    rng = np.random.default_rng(0)
    width = environment.reset()[0]["candidates"].shape[1]
    mean = np.zeros(width)
    deviation = np.ones(width)
    for _ in range(GENERATIONS):
        population = rng.normal(mean, deviation, (POPULATION, width))
        returns = [episode_return(environment, weights) for weights in population]
        elite = population[np.argsort(returns)[-ELITE:]]
        mean = elite.mean(axis=0)
        deviation = elite.std(axis=0)
    return mean


if __name__ == "__main__":
    dataset = sys.argv[1]
    agent = Trained(train(Environment(dataset, to="50%")))
    print(retecs.run(name="trained", datasets=dataset, agents=[agent, "sort"], score={"from": "50%"}, seeds=5))
