"""A Gymnasium environment over the same replay as a sweep's. It needs the extra `retecs[gym]`."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from retecs import _document, _native
from retecs._host import Host

__all__ = ["Environment", "observe"]

Observation = dict[str, NDArray[Any]]
LARGEST = float(np.finfo(np.float32).max)


def observe(view: _native.View, history: int = 4) -> NDArray[np.float32]:
    """A row for each candidate: RETECS's state, and then its features, with 0 for an unknown one."""
    features = np.nan_to_num(view.features).clip(-LARGEST, LARGEST)
    return np.hstack([view.state(history), features.astype(np.float32)])


class Environment(gymnasium.Env[Observation, NDArray[np.float32]]):
    """An episode is a history, and a step is one of its cycles.

    The observation's `candidates` has the rows of `observe`, padded with zeros to the largest
    cycle, and its `mask` is 1 for the real ones. The action is a priority for each row. The reward
    is the sum of 1 - (rank - 0.5) / n over the detected failures. That is NAPFD times the cycle's
    failures, and tells nothing of those that were missed.

    Attributes:
        view: All else that is known of the cycle to come, or None after the last.
        feedback: What the protocol revealed of the cycle before, with each candidate's reward.
    """

    def __init__(
        self,
        dataset: object,
        *,
        to: float | str | None = None,
        history: int = 4,
        reward: str | Callable[..., Any] = "tcfail",
        **settings: Any,
    ) -> None:
        """
        Args:
            dataset: As for `retecs.run`.
            to: Where the episode ends, such as `"50%"`, to keep later cycles for the evaluation.
            history: The number of verdicts in the state.
            reward: That of `feedback.rewards`.
            settings: `budget`, `protocol`, `feedback`, `repeats` and `flaky`, as in a sweep.
        """
        host = Host()
        agents = _document.agents_part({"type": "caller", "reward": reward}, host)
        sweep = {**settings, "agents": agents, "score": "all" if to is None else {"to": to}}
        with tempfile.TemporaryDirectory() as folder:
            sweep["datasets"] = _document.datasets_part(dataset, Path(folder))
            self._episode = _native.Episode(_document.to_text(sweep), host)
        self._history = history
        self._shape = (self._episode.max_candidates, 2 + history + self._episode.feature_count)
        self.view: _native.View | None = None
        self.feedback: _native.Feedback | None = None
        self.observation_space: spaces.Space[Any] = spaces.Dict(
            candidates=spaces.Box(-LARGEST, LARGEST, self._shape),
            mask=spaces.MultiBinary(self._shape[0]),
        )
        self.action_space = spaces.Box(-1.0, 1.0, self._shape[:1])

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Ties are broken as in a sweep's run with this seed."""
        super().reset(seed=seed)
        self.view = self._episode.reset(int(self.np_random.integers(2**32)) if seed is None else seed % 2**32)
        self.feedback = None
        return self._observation(), {}

    def step(self, action: NDArray[Any]) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        count = 0 if self.view is None else len(self.view)
        reward, self.feedback, self.view = self._episode.step(action[:count])
        return self._observation(), reward, self.view is None, False, {}

    def _observation(self) -> Observation:
        candidates = np.zeros(self._shape, np.float32)
        mask = np.zeros(self._shape[0], np.int8)
        if self.view is not None:
            candidates[: len(self.view)] = observe(self.view, self._history)
            mask[: len(self.view)] = 1
        return {"candidates": candidates, "mask": mask}


gymnasium.register("retecs/Replay-v0", entry_point="retecs.gym:Environment")
