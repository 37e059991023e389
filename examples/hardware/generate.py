"""Writes a synthetic hardware regression: a folder of nightly JUnit reports, and tonight's lists."""

import random
import sys
from pathlib import Path

BLOCKS = ["uart", "spi", "i2c", "dma", "timer", "gpio", "aes", "usb"]
# Each kind of test: its usual seconds, its seeds a night, and how often it trips over a bug in its block.
KINDS = {"smoke": (60, 1, 0.3), "csr_rw": (120, 1, 0.2), "stress": (900, 3, 0.6), "error_inject": (400, 2, 0.4)}
NIGHTS = 150


def regression(rng: random.Random) -> list[tuple[str, str, str]]:
    """Block, kind and name of each run. A name has its number in the list and its seed: 12.uart_smoke.4215586503."""
    runs = [(block, kind) for block in BLOCKS for kind, (_, seeds, _) in KINDS.items() for _ in range(seeds)]
    return [(block, kind, f"{index}.{block}_{kind}.{rng.getrandbits(32)}") for index, (block, kind) in enumerate(runs)]


def report(rng: random.Random, buggy: set[str]) -> str:
    cases = []
    for block, kind, name in regression(rng):
        seconds, _, sensitivity = KINDS[kind]
        failure = "<failure/>" if rng.random() < (sensitivity if block in buggy else 0.001) else ""
        cases.append(f'  <testcase name="{name}" time="{seconds * rng.uniform(0.8, 1.2):.1f}">{failure}</testcase>\n')
    return f'<testsuite name="synthetic">\n{"".join(cases)}</testsuite>\n'


def main(folder: Path) -> None:
    rng = random.Random(1)
    buggy: set[str] = set()
    for night in range(1, NIGHTS + 1):
        edited = rng.sample(BLOCKS, rng.randint(1, 2))
        buggy = {block for block in sorted(buggy) if rng.random() < 0.4}
        buggy |= {block for block in edited if rng.random() < 0.35}
        build = folder / "nights" / f"night-{night}"
        build.mkdir(parents=True, exist_ok=True)
        (build / "changed.txt").write_text("".join(f"rtl/{block}/{block}_core.sv\n" for block in edited))
        (build / "results.xml").write_text(report(rng, buggy))
    (folder / "tonight.txt").write_text("".join(f"{name}\n" for _, _, name in regression(rng)))
    (folder / "changed.txt").write_text("rtl/dma/dma_core.sv\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
