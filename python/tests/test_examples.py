"""The examples run, and learn something, on synthetic data."""

from pathlib import Path

import retecs

EXAMPLES = Path(__file__).parent.parent / "examples"


def gains_over_random(results):
    napfd = dict(results.tables["napfd"].frame[:, :2].rows())
    return {agent: value - napfd["random"] for agent, value in napfd.items()}


def test_linucb_and_the_ranker_beat_random_order(python):
    python("-m", "retecs", "run", str(EXAMPLES / "sweep.yaml"), "--out", "out")
    gains = gains_over_random(retecs.open_results("out"))
    assert gains["LinUCB"] > 0.1 and gains["LambdaMART"] > 0.1


def test_the_trained_agent_beats_random_order(python):
    python(str(EXAMPLES / "trained.py"), "paintcontrol-synthetic")
    assert gains_over_random(retecs.open_results("retecs-out/trained"))["Trained"] > 0.1
