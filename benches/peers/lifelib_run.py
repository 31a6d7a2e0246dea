"""Runs a pattern in lifelib, and times itself without Python's start or lifelib's compiler.

Usage: lifelib_run.py FILE GENERATIONS RULE [LAYERS]
"""

import os
import sys
import time

import lifelib


def main(path: str, generations: str, rule: str, layers: str = "") -> None:
    options = {"n_layers": int(layers)} if layers else {}
    tree = lifelib.load_rules(rule).lifetree(memory=8000, **options)
    began = time.perf_counter()
    cells = tree.load(path).advance(int(generations)).population
    print("\ntook", time.perf_counter() - began, "cells", cells, flush=True)
    # Freeing a large tree takes long, and is no part of the job.
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
