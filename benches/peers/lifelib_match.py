"""Counts the isolated copies of an asymmetric still life with lifelib, and times that alone."""

import sys
import time

import lifelib

ORIENTATIONS = (
    "identity",
    "rot90",
    "rot180",
    "rot270",
    "flip_x",
    "flip_y",
    "swap_xy",
    "swap_xy_flip",
)
TOUCHING = "3o$3o$3o!"


def main(needle_path: str, pattern_path: str) -> None:
    """Prints the seconds and the count, on a line of their own after lifelib's messages."""
    tree = lifelib.load_rules("b3s23").lifetree(memory=8000, n_layers=1)
    needle, pattern = tree.load(needle_path), tree.load(pattern_path)
    began = time.perf_counter()
    count = sum(
        pattern.match(needle.transform(turn), halo=TOUCHING).population for turn in ORIENTATIONS
    )
    print("\ntook", time.perf_counter() - began, "count", count, flush=True)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2])
