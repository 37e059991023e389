"""Replay CI test histories to evaluate a way of ordering tests.

import retecs

class Quickest(retecs.Agent):
    def rank(self, view):
        return -view.durations

retecs.run(datasets="paintcontrol", agents=[Quickest, "sort"], seeds=5).summary
"""

from retecs import _native
from retecs._agent import Agent
from retecs._errors import RunError
from retecs._history import load_changes, load_history
from retecs._native import Error, Executions, Feedback, View
from retecs._results import Chart, Results, Table, open_results
from retecs._run import run

__version__: str = _native.VERSION
__all__ = [
    "Agent",
    "Chart",
    "Error",
    "Executions",
    "Feedback",
    "Results",
    "RunError",
    "Table",
    "View",
    "load_changes",
    "load_history",
    "open_results",
    "run",
]

_native.identify(_native.__file__)
