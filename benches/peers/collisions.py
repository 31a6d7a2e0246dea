"""Tries every collision of two gliders, with the Python packages of farlife and of lifelib.

Each timing is of a new process, so it starts with an empty cache, and leaves out the import.
"""

import itertools
import json
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable

# The second glider comes from the side or head on, in any phase, on lanes that include misses.
PLACEMENTS = list(
    itertools.product(["flip_x", "rotate_half"], range(4), [24, 25], range(-12, 13)),
)

# Every collision has settled by then.
GENERATIONS = 1024

# For lifelib, cells that share a neighbour belong to one object.
HALO = "5o$5o$5o$5o$5o!"

RUNS = 5

# The population of a result and, if they were asked for, the counts of its objects by apgcode.
Result = tuple[int, dict[str, int]]
Collide = Callable[[str, int, int, int], Result]


def with_farlife(job: str) -> Collide:
    import farlife

    glider = farlife.Pattern("bo$2bo$3o!")

    def collide(turn: str, phase: int, x: int, y: int) -> Result:
        both = glider | glider.advance(phase).transform(turn).shift(x, y)
        ash = both.advance(GENERATIONS)
        if job == "population":
            return ash.population, {}
        return ash.population, both.analyze().census if job == "analyze" else ash.census()

    return collide


def with_lifelib(job: str) -> Collide:
    import lifelib

    tree = lifelib.load_rules("b3s23").lifetree(n_layers=1)
    glider, halo = tree.pattern("bo$2bo$3o!"), tree.pattern(HALO).centre()

    def collide(turn: str, phase: int, x: int, y: int) -> Result:
        both = glider | glider[phase].transform(turn.replace("rotate_half", "rot180")).shift(x, y)
        ash = both[GENERATIONS]
        if job == "population":
            return ash.population, {}
        return ash.population, Counter(part.apgcode for part in ash.components(halo=halo))

    return collide


def measure(package: str, job: str) -> None:
    """Prints the seconds and the results, on the last line, since lifelib prints too."""
    collide = {"farlife": with_farlife, "lifelib": with_lifelib}[package](job)
    began = time.perf_counter()
    results = [
        collide(turn, phase, x, lane if turn == "flip_x" else x + lane - x % 2)
        for turn, phase, x, lane in PLACEMENTS
    ]
    print("\n" + json.dumps([time.perf_counter() - began, results]))


def timed(package: str, job: str) -> tuple[float, list[Result]]:
    command = [sys.executable, __file__, package, job]
    runs = [json.loads(subprocess.check_output(command).splitlines()[-1]) for _ in range(RUNS)]
    return statistics.median(seconds for seconds, _ in runs), runs[0][1]


def main() -> None:
    print(f"| {len(PLACEMENTS)} placements | farlife | lifelib | Speed-up | Same objects |")
    print("|---|--:|--:|--:|--:|")
    for job in ["analyze", "census", "population"]:
        (ours, results), (theirs, expected) = timed("farlife", job), timed("lifelib", job)
        pairs = list(zip(results, expected, strict=True))
        if any(result[0] != other[0] for result, other in pairs):
            sys.exit("the populations differ")
        same = sum(result == other for result, other in pairs)
        times = f"{ours * 1000:.1f} ms | {theirs * 1000:.1f} ms"
        print(f"| {job} | {times} | {theirs / ours:.1f}x | {same} |")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        measure(*sys.argv[1:])
    else:
        main()
