"""Times lifelib on small patterns, for verdicts.rs.

Each line of standard input is the body of an RLE file. For each, a line is printed with the least
seconds that it took in any pass, and the answer.
"""

import sys
import time
from collections import Counter
from collections.abc import Callable

import lifelib
from lifelib.pythlib.pattern import Pattern

# Every collision of two gliders has settled by then.
GENERATIONS = 1024

# Cells that share a neighbour belong to one object.
HALO = "5o$5o$5o$5o$5o!"


def period(pattern: Pattern) -> int:
    """The period of a pattern that repeats."""
    return int(pattern.oscar(verbose=False)["period"])


def period_and_apgcode(pattern: Pattern) -> int:
    """The same, after finding the apgcode too."""
    return int(pattern.oscar(verbose=False, return_apgcode=True)["period"])


def leaves_ash(pattern: Pattern) -> int:
    """Takes a census of what a collision leaves, and gives 1 if that is anything."""
    census = Counter(part.apgcode for part in pattern[GENERATIONS].components(halo=HALO))
    return int(bool(census))


JOBS: dict[str, Callable[[Pattern], int]] = {
    "period": period,
    "apgcode": period_and_apgcode,
    "census": leaves_ash,
}


def main() -> None:
    job, passes = JOBS[sys.argv[1]], int(sys.argv[2])
    bodies = sys.stdin.read().split()
    session = lifelib.load_rules("b3s23")
    best = [(float("inf"), 0)] * len(bodies)
    for _ in range(passes):
        # A new tree for each pass, which would otherwise find the results of the last.
        tree = session.lifetree(n_layers=1)
        for at, body in enumerate(bodies):
            pattern = tree.pattern(body)
            began = time.perf_counter()
            answer = job(pattern)
            best[at] = min(best[at], (time.perf_counter() - began, answer))
    for seconds, answer in best:
        print("took", seconds, answer)


if __name__ == "__main__":
    main()
