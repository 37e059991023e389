"""Parameters in, and data frames out."""

import enum
import functools

import numpy as np
import polars as pl
import pytest
from scipy import stats

import retecs


class Weighted(retecs.Agent):
    def __init__(self, seed, Weight=1.0, depth=2, sizes=None, word="1", flag=False):
        assert (type(Weight), type(depth), type(word), type(flag)) == (float, int, str, bool)
        assert sizes in (None, (8, 8)) and seed == self.seed
        self.weight = Weight

    def rank(self, view):
        return self.weight * view.failures + np.random.random(len(view))


def test_parameters_keep_their_types_and_get_columns(history):
    agent = {"type": Weighted, "Weight": [0, 2.5], "depth": np.arange(2, 4), "sizes": (8, 8), "word": "2", "flag": True}
    results = retecs.run(datasets=history, agents=[{**agent, "label": "Ours"}], seeds=2, out="out")
    ours = results.summary.filter(pl.col("agent") == "Weighted")
    assert sorted(ours.select("weight", "depth").rows()) == [(0, 2), (0, 3), (2.5, 2), (2.5, 3)]
    assert ours["label"][0] == "Ours (depth=2 weight=0)"
    assert ours["napfd"].n_unique() == 2
    assert results.summary.columns == pl.read_csv("out/summary.csv").columns
    assert results.cycles.equals(pl.read_parquet("out/cycles.parquet"))


class Mode(enum.Enum):
    UP = 1
    DOWN = -1


class Picky(retecs.Agent):
    def __init__(self, mode=Mode.UP, depth=3, name="a", limit=None, word=None, K=3, k=2):
        assert (depth, name, limit, word, K, k) == (None, None, float("inf"), "1", 3, 2)
        self.mode = mode

    @functools.cached_property
    def sign(self):
        return 1 if self.mode is Mode.UP else -1

    def rank(self, view):
        return self.sign * view.durations


def test_a_value_arrives_as_it_was_given_or_is_refused(history):
    agent = {"type": Picky, "mode": list(Mode), "depth": None, "name": None, "limit": float("inf"), "word": "1"}
    summary = retecs.run(datasets=history, agents=[agent, "shortest"], seeds=1).summary
    napfd = dict(summary.select(pl.concat_str("agent", "mode"), "napfd").rows())
    assert napfd["PickyDOWN"] == napfd["shortest"] != napfd["PickyUP"]
    for wrong in ({"K": 7}, {"word": Mode.UP}, {"limit": len}):
        with pytest.raises(retecs.Error):
            retecs.run(datasets=history, agents={**agent, **wrong}, seeds=1)


def test_the_cycles_join_the_summary_and_give_its_means(history):
    results = retecs.run(
        datasets=history, agents=[Weighted, "tableau"], budget=[0.5, "9s"], score={"from": 0.5}, seeds=2
    )
    means = results.cycles.group_by("id").agg(mean=pl.col("napfd").mean())
    joined = results.summary.join(means, on="id")
    assert len(joined) == len(results.summary) == 6
    assert np.allclose(joined["mean"], joined["napfd"])


def test_a_history_goes_to_a_frame_and_back(history):
    frame = retecs.load_history(history, features="lines")
    assert frame.schema == {
        "cycle": pl.Int64,
        "test": pl.String,
        "duration": pl.Float64,
        "verdict": pl.String,
        "lines": pl.Float64,
    }
    assert retecs.load_changes(history).is_empty()
    results = retecs.run(datasets=[frame, history], agents="sort", seeds=2, out="out")
    assert results.summary["napfd"].n_unique() == 2
    explained = retecs.open_results("out").explain("sort", dataset="data-synthetic", cycle=9).frame
    assert set(explained["Test"]) == set(frame.filter(cycle=9)["test"])


def test_the_statistics_over_data_sets_are_scipys(random_rows, write_history):
    datasets = [write_history(random_rows(seed), f"synthetic{seed}.csv") for seed in range(9)]
    results = retecs.run(datasets=datasets, agents=[Weighted, "sort", "shortest", "random"], seeds=2)
    scores = results.summary.pivot("agent", index="dataset", values="napfd").drop("dataset", "oracle")
    friedman = results.tables["friedman"].frame
    assert friedman["p"].item() == pytest.approx(stats.friedmanchisquare(*scores).pvalue)
    pairs = results.tables["pairs"].frame
    expected = [
        stats.wilcoxon(scores[first], scores[second]).pvalue for first, second in pairs["Agent", "Against"].rows()
    ]
    assert pairs["p"].to_list() == pytest.approx(expected)
    assert "\\begin{tabular}" in results.tables["napfd"].latex()
    assert results.charts["critical-difference"]._repr_svg_().startswith("<svg")
