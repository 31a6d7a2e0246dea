"""Mistakes and limits are ordinary exceptions."""

import itertools
from pathlib import Path

import numpy as np
import pytest

import farlife
from farlife import Pattern

GLIDER = Pattern("glider")
HUGE = Pattern("gosper-gun").advance(10**30)
CHAOS = Pattern("2o$2o!", "B2/S")


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Pattern("x = 1, y = 1\n?"), ValueError, "line 2"),
        (lambda: Pattern("glidr"), ValueError, "glidr"),
        (lambda: Pattern("glider", "B9/S"), ValueError, "B9/S"),
        (lambda: Pattern("glider", "B" * 10**6), ValueError, "at most"),
        (lambda: Pattern(5), TypeError, "str"),
        (lambda: farlife.load("missing.rle"), FileNotFoundError, "missing.rle"),
        (lambda: GLIDER.save("no/where.rle"), FileNotFoundError, "where.rle"),
        (lambda: GLIDER.save("a.doc"), ValueError, "format"),
        (lambda: GLIDER.render("a.doc"), ValueError, "png"),
        (lambda: GLIDER.render(size=(10**6, 10**6)), OverflowError, "megapixels"),
        (lambda: GLIDER.advance(-1), ValueError, "negative"),
        (lambda: farlife.search(-1), ValueError, "negative"),
        (lambda: Pattern.soup(-1, 5, seed=1), ValueError, "negative"),
        (lambda: GLIDER.find(GLIDER, limit=-1), ValueError, "negative"),
        (lambda: GLIDER.advance(2, progress=5), TypeError, "callable"),
        (lambda: GLIDER[100], TypeError, "advance"),
        (lambda: Pattern("3o!", "NoSuchRule"), ValueError, "configure"),
        (lambda: GLIDER.save("no/where.rle"), OSError, "Errno 2"),
        (lambda: GLIDER.advance(1e9), TypeError, "integer"),
        (lambda: GLIDER.advance(10**1001), OverflowError, "1000"),
        (lambda: GLIDER.advance(timeout=float("nan")), ValueError, "seconds"),
        (lambda: GLIDER.advance(engine="quick"), ValueError, "quick"),
        (lambda: GLIDER.shift(1 << 10**6, 0), OverflowError, "too large"),
        (lambda: GLIDER.shift(1 << 10**4, 0), OverflowError, "levels"),
        (lambda: GLIDER.transform("rot90"), ValueError, "rotate_clockwise"),
        (lambda: GLIDER.crop((0, 0, 0, 1)), ValueError, "positive"),
        (lambda: GLIDER.series(9, every=0), ValueError, "at least 1"),
        (lambda: GLIDER | CHAOS, ValueError, "rules differ"),
        (lambda: GLIDER.with_cells([(0, 0, 2)]), ValueError, "state 2"),
        (lambda: GLIDER.with_cells([(0, 0, 256)]), ValueError, "255"),
        (lambda: GLIDER.with_cells([1, 2]), TypeError, "a cell is"),
        (lambda: list(GLIDER), TypeError, "not iterable"),
        (lambda: Pattern.from_numpy(np.ones(3)), ValueError, "two dimensions"),
        (lambda: Pattern.from_numpy([["o"]]), TypeError, "numbers"),
        (lambda: Pattern.from_numpy([[256]]), ValueError, "255"),
        (lambda: Pattern.from_numpy([[0.5]]), ValueError, "whole"),
        (lambda: Pattern.from_numpy([[np.nan]]), ValueError, "whole"),
        (lambda: Pattern.from_numpy(np.broadcast_to(1, (10**8, 10**8))), MemoryError, "memory"),
        (lambda: Pattern.soup(10**9, 10**9, seed=0), MemoryError, "memory"),
        (lambda: farlife.configure(memory=-1), ValueError, "at least"),
        (lambda: farlife.configure(threads=0), ValueError, "at least"),
        (HUGE.to_numpy, MemoryError, "memory limit"),
        (HUGE.cells, MemoryError, "memory limit"),
        (HUGE.objects, MemoryError, "memory limit"),
        (lambda: HUGE.find(GLIDER), MemoryError, "memory limit"),
        (HUGE.rle, OverflowError, "macrocell"),
    ],
)
def test_a_mistake_names_its_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()
    assert not list(Path().iterdir())


def test_a_stop_has_what_was_reached():
    with pytest.raises(TimeoutError) as stop:
        CHAOS.advance(10**9, timeout=0.2, checkpoint="run.mc")
    reached = stop.value.partial
    assert reached == CHAOS.advance(reached.generation) == farlife.load("run.mc")
    with pytest.raises(TimeoutError) as stop:
        farlife.search(10**12, timeout=0.1)
    assert stop.value.partial.soups < 10**12


def test_every_long_call_has_a_time_limit():
    assert CHAOS.analyze(timeout=0.05).stopped_by == "time"
    for call in [
        lambda: CHAOS.when((10**8, 0, 1, 1), 10**9, timeout=0.05),
        lambda: CHAOS.render(format="gif", step=10**6, timeout=0.05),
        lambda: list(GLIDER.series(10**12, every=1, timeout=0.05)),
        lambda: farlife.load("2o$2o!@+1e9", "B2/S", timeout=0.05),
    ]:
        with pytest.raises(TimeoutError):
            call()


def test_a_callback_may_use_patterns_and_stop_the_run():
    def look(progress):
        raise LookupError(CHAOS.advance(1).population)

    with pytest.raises(LookupError, match="8"):
        CHAOS.advance(10**9, progress=look)


def test_all_patterns_share_one_memory_limit():
    def fill():
        for seed in itertools.count():
            kept.append(Pattern.soup(500, 500, ["B3/S23", "B36/S23"][seed % 2], seed=seed))

    kept = []
    assert farlife.configure(memory=8 << 20, threads=1).memory == 8 << 20
    with pytest.raises(MemoryError, match="8 MiB"):
        fill()
    assert 5 < len(kept) < (8 << 20) * 8 / 500**2
    kept.clear()
    assert Pattern("acorn").advance(5206).population == 633
