import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import retecs
from retecs.gym import Environment


def test_it_passes_gymnasiums_checker_without_a_warning(history):
    environment = gymnasium.make("retecs/Replay-v0", dataset={"path": history, "features": "lines"})
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(environment.unwrapped)


@pytest.mark.parametrize("protocol", ["strict", "paper"])
def test_an_episode_is_a_sweeps_run(history, protocol):
    environment = Environment(history, to="50%", protocol=protocol, budget=0.4)
    observation, _ = environment.reset(seed=1)
    rewards = []
    while environment.view is not None:
        assert observation["mask"].sum() == len(environment.view)
        observation, reward, *_ = environment.step(-environment.view.durations)
        rewards.append(reward)
    with pytest.raises(retecs.Error, match="call reset"):
        environment.step(np.zeros(3))

    results = retecs.run(datasets=history, agents="shortest", protocol=protocol, budget=0.4, seeds=2)
    cycles = results.cycles.filter(agent="shortest", seed=1).head(15)
    assert rewards == pytest.approx((cycles["napfd"].fill_null(0) * cycles["failures"]).to_list())
