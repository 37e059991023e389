"""The base class of agents."""

from __future__ import annotations

from typing import TYPE_CHECKING

from retecs._native import Error, Feedback, View

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


class Agent:
    """A way of ordering tests. Each run has a new one, made from a fresh copy of its class.

    The parameters of `__init__` are the agent's parameters in a sweep. It need not call this
    class's, and `seed` and `rng` are set before it runs.
    """

    seed: int
    """The run's seed, from 0."""
    rng: np.random.Generator
    """Random numbers that follow from that seed."""

    def rank(self, view: View) -> ArrayLike:
        """Give each candidate a priority. The highest runs first, and ties are broken at random."""
        raise NotImplementedError(f"{type(self).__name__} needs a method rank(self, view)")

    def learn(self, view: View, feedback: Feedback) -> None:
        """Hear how the cycle went. `view` is the one that `rank` has just seen."""

    def explain(self, view: View, index: int) -> str | None:
        """Say why a candidate of the latest ranking stands where it does, for `retecs explain`."""
        return None


def as_numbers(answer: object, source: str) -> NDArray[np.float64]:
    """The answer of the function called `source`, which should be a number for each candidate."""
    import numpy as np

    index = getattr(answer, "index", None)
    if hasattr(index, "is_monotonic_increasing") and np.issubdtype(np.asarray(index).dtype, np.integer):
        if (np.diff(np.asarray(index)) < 0).any():
            raise Error(f"{source} gave a Series whose index is not in order; give an array in the view's order")
    numbers = np.array(answer, dtype=np.float64)
    if numbers.ndim != 1:
        found = "None" if answer is None else f"an array of shape {numbers.shape}"
        raise Error(f"{source} must give one number for each candidate, and gave {found}")
    return numbers
