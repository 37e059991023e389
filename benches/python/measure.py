"""Times agents in Python, and prints Markdown tables. It needs the installed package and the real data sets.

    python benches/python/measure.py [COLEMAN]

COLEMAN is the path of an installed `coleman` command, which is then timed on the same history.
"""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import polars as pl

import retecs

AGENT = f"{Path(__file__).with_name('ucb.py').absolute()}:Ucb"
RUNS = 30


class Cost(NamedTuple):
    wall: float
    cpu: float


def cost_of(command: list[str], folder: Path) -> Cost:
    """With all the processes that it starts."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Cost(time.perf_counter() - start, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def ours(dataset: str, runs: int, jobs: int) -> Cost:
    """The median of three, each into an empty folder."""
    costs = []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as folder:
            sweep = {"datasets": dataset, "agents": AGENT, "seeds": runs}
            Path(folder, "sweep.yaml").write_text(json.dumps(sweep))
            costs.append(cost_of([sys.executable, "-m", "retecs", "run", "sweep.yaml", f"-j{jobs}"], Path(folder)))
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def colemans(command: str, runs: int) -> Cost:
    rows = retecs.load_history("paintcontrol").group_by("cycle", "test", maintain_order=True)
    history = rows.agg(Duration=pl.sum("duration"), Verdict=(pl.col("verdict") == "fail").any().cast(int))
    history = history.rename({"cycle": "BuildId", "test": "Name"}).with_row_index("Id")
    history = history.with_columns(
        CalcPrio=0, NumRan=1, NumErrors="Verdict", LastRun=pl.lit(""), LastResults=pl.lit("")
    )
    experiment = {"datasets_dir": ".", "datasets": ["data"], "policies": ["UCB"], "rewards": ["RNFail"]}
    spec = {
        "execution": {"parallel_pool_size": 1, "independent_executions": runs},
        "experiment": {**experiment, "budget": {"mode": "ratio", "values": [0.5]}},
        "algorithm": {"ucb": {"rnfail": {"c": 0.3}}},
    }
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "data").mkdir()
        history.write_parquet(Path(folder, "data", "features-engineered.parquet"))
        Path(folder, "run.yaml").write_text(json.dumps(spec))
        return cost_of([command, "run", "--config", "run.yaml"], Path(folder))


def print_beside_coleman(command: str | None) -> None:
    print(f"| UCB on paintcontrol | CPU seconds for {RUNS} runs | For each further run |\n| :-- | --: | --: |")
    programs: dict[str, Callable[[int], Cost]] = {"ours, in Python": partial(ours, "paintcontrol", jobs=1)}
    if command:
        programs["COLEMAN's"] = partial(colemans, command)
    for name, program in programs.items():
        all_runs = program(RUNS).cpu
        print(f"| {name} | {all_runs:.2f} | {(all_runs - program(1).cpu) / (RUNS - 1):.4f} |", flush=True)


def print_scaling() -> None:
    print("\n| Sweep | Seconds on one core | On two | Times as fast |\n| :-- | --: | --: | --: |")
    for dataset, runs in [("paintcontrol", RUNS), ("paintcontrol", 1000), ("spark", 100)]:
        one, two = (ours(dataset, runs, jobs).wall for jobs in (1, 2))
        print(f"| {runs} runs on {dataset} | {one:.2f} | {two:.2f} | {one / two:.2f} |", flush=True)


def print_calls() -> None:
    print("\n| Call | paintcontrol (s) | spark (s) |\n| :-- | --: | --: |")
    seconds: dict[str, list[float]] = {}

    def timed(name: str, call: Callable[[], object]) -> None:
        start = time.perf_counter()
        call()
        seconds.setdefault(name, []).append(time.perf_counter() - start)

    for dataset in ("paintcontrol", "spark"):
        with tempfile.TemporaryDirectory() as out:
            run = partial(retecs.run, datasets=dataset, agents=AGENT, seeds=RUNS, out=out, progress=False)
            timed("load_history", partial(retecs.load_history, dataset))
            timed(f"run, {RUNS} seeds", run)
            timed("the same again", run)
            timed("open_results and cycles", lambda: retecs.open_results(out).cycles)
            timed("explain", retecs.open_results(out).explain)
    for name, (small, large) in seconds.items():
        print(f"| {name} | {small:.3f} | {large:.3f} |")


if __name__ == "__main__":
    print_beside_coleman(sys.argv[1] if len(sys.argv) > 1 else None)
    print_scaling()
    print_calls()
