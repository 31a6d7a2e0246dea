"""Patterns as values, against sets of cells."""

import copy
import operator
import pickle
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import farlife
from farlife import Pattern

GLIDER = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]
FAR = 10**40
SWAP = "n_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n2,0,0,0,0,1\n"


def random_cells(seed):
    pick = random.Random(seed).randrange
    return {(pick(-12, 12), pick(-12, 12)) for _ in range(200)}


def step(cells):
    around = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
    counts = Counter((x + dx, y + dy) for x, y in cells for dx, dy in around)
    return {cell for cell, count in counts.items() if count == 3 or (count == 2 and cell in cells)}


@pytest.mark.parametrize("engine", ["auto", "hashlife", "streamlife", "dense", "naive"])
def test_advance_follows_the_rule_and_changes_nothing(engine):
    cells = start = random_cells(1)
    pattern = Pattern.from_cells(start)
    for _ in range(37):
        cells = step(cells)
    later = pattern.advance(37, engine=engine)
    assert (set(later.cells()), later.generation, later.population) == (cells, 37, len(cells))
    assert (set(pattern.cells()), pattern.generation) == (start, 0)
    assert set(later.advance().cells()) == step(cells)


@pytest.mark.parametrize("combine", [operator.or_, operator.and_, operator.sub, operator.xor])
def test_operators_are_those_of_sets(combine):
    first, second = random_cells(2), random_cells(3)
    combined = combine(Pattern.from_cells(first), Pattern.from_cells(second))
    assert set(combined.cells()) == combine(first, second)
    with pytest.raises(TypeError):
        combine(combined, second)


def test_moves():
    glider = Pattern("glider")
    assert glider.cells() == GLIDER
    assert set(glider.shift(3, -4).cells()) == {(x + 3, y - 4) for x, y in GLIDER}
    assert set(glider.transform("rotate_clockwise").cells()) == {(-y, x) for x, y in GLIDER}
    assert Pattern("glider@+1@flip_x@3,4") == glider.advance(1).transform("flip_x").shift(3, 4)
    assert glider.crop((1, 1, 2, 2)).cells() == [(2, 1), (1, 2), (2, 2)]
    assert glider.with_cells([(1, 0, 0), (9, 9)]).cells() == [*GLIDER[1:], (9, 9)]


@pytest.mark.parametrize("far", [2**63 - 2, -(2**63) - 1, 2**64, FAR, -FAR])
def test_integers_have_any_size(far):
    glider = Pattern("glider").shift(far, -far)
    assert glider.bounding_box == farlife.Rect(x=far, y=-far, width=3, height=3)
    assert glider.cells() == [(x + far, y - far) for x, y in GLIDER]
    assert (glider[far + 1, -far], glider[far, -far]) == (1, 0)
    assert Pattern.from_cells(glider.cells()) == glider
    assert glider.advance(4 * FAR) == glider.shift(FAR, FAR)
    assert glider.advance(4 * FAR).generation == 4 * FAR


def test_equality_and_hash():
    blinker = Pattern("3o!")
    assert len({blinker, blinker.advance(2), Pattern.from_cells(blinker.cells())}) == 1
    assert blinker not in [blinker.advance(1), blinker.with_rule("B36/S23"), "3o!", None]
    assert Pattern("glider").digest == "29cc6282c65b8d40"
    assert copy.copy(blinker) is copy.deepcopy(blinker) is blinker


def test_the_empty_pattern():
    empty = Pattern()
    assert (bool(empty), empty.bounding_box, empty.cells()) == (False, None, [])
    assert empty == Pattern("") == Pattern("diehard").advance(130)
    assert empty.to_numpy().shape == (0, 0)
    assert Pattern.from_numpy(empty.to_numpy()) == empty


def test_many_states():
    wire = Pattern.from_cells({(0, 0): 2, (1, 0): 1, (2, 0): 3}, "WireWorld")
    assert wire.advance().states() == {(0, 0): 3, (1, 0): 2, (2, 0): 1}
    assert (wire[0, 0], wire.state_counts()) == (2, {1: 1, 2: 1, 3: 1})
    assert Pattern("BAC!", rule=wire) == wire
    assert Pattern.from_numpy(wire.to_numpy(), wire) == wire


def test_marks_are_kept_when_they_are_asked_for():
    marked = "x = 3, y = 1, rule = LifeHistory\nABC!"
    with pytest.warns(UserWarning, match="marks"):
        assert Pattern(marked).state_counts() == {1: 2}
    assert Pattern(marked, all_states=True) == Pattern("ABC!", "LifeHistory")
    assert Pattern("3o!", "LifeHistory").advance().state_counts() == {1: 3, 2: 2}


def test_arrays_have_a_row_for_each_y():
    glider = Pattern("glider")
    assert glider.shift(FAR, 5).to_numpy().tolist() == [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
    assert glider.to_numpy((-1, 1, 4, 1)).tolist() == [[0, 0, 0, 1]]
    array = glider.to_numpy()
    for same in [array.astype(bool), array.astype(">i4"), array / 1, array.tolist()]:
        assert Pattern.from_numpy(same) == glider
    assert Pattern.from_numpy(array.T) == glider.transform("flip_diagonal")
    assert Pattern.from_cells(np.array(GLIDER)).shift(np.int8(1), 1) == glider.advance(np.int64(4))
    torus = Pattern.from_numpy(np.eye(6, 7), "B3/S23:T7,6")
    assert (torus.to_numpy(torus.grid) == np.eye(6, 7)).all()


@pytest.mark.parametrize("shape", [(2100, 2100), (2, 2**22 + 5)])
def test_arrays_of_several_blocks(shape):
    array = np.zeros(shape, np.uint8)
    array[0, 0] = array[-1, -1] = array[-2, 7] = 1
    pattern = Pattern.from_numpy(array)
    assert pattern.cells() == [(x, y) for y, x in np.argwhere(array).tolist()]
    assert (pattern.to_numpy() == array).all()


def test_numpy_is_optional(script):
    code = """
        import sys
        sys.modules["numpy"] = None
        import farlife
        try:
            farlife.Pattern("glider").advance(4).to_numpy()
        except ImportError:
            print("only arrays need it")
    """
    assert script(code) == "only arrays need it"


@pytest.mark.parametrize(
    ("source", "rule"),
    [
        ("", None),
        ("gosper-gun@+1e30@-7,1e40", None),
        ("glider@+3", "B3/S23:T9,8"),
        ("glider@+3", "B3/S23:K8*,9"),
        ("glider@+3", "B013/S23"),
        ("glider@+3", "LifeHistory"),
        ("glider@+3", "/2/3"),
        ("glider@+1", "R2,C0,M1,S3..6,B4..5,NM"),
        ("BAC!", "WireWorld"),
    ],
)
def test_pickles(source, rule):
    pattern = Pattern(source, rule)
    back = pickle.loads(pickle.dumps(pattern))
    assert back == pattern
    for field in ["rule", "generation", "name", "author", "comments"]:
        assert getattr(back, field) == getattr(pattern, field)


@pytest.mark.parametrize(
    "files",
    [
        {"Swap.rule": f"@RULE Swap\nIt swaps.\n@TABLE\n{SWAP}@COLORS\n1 9 99 199\n"},
        {"Swap.rule": "@RULE Swap\n@COLORS\n1 9 99 199\n", "Swap.table": SWAP},
    ],
)
def test_a_pickle_holds_its_rule_file(files):
    for name, text in files.items():
        Path(name).write_text(text)
    farlife.configure(rules=".")
    pattern = Pattern("A.B!", "Swap")
    saved = pickle.dumps(pattern)
    farlife.configure(rules=[])
    back = pickle.loads(pickle.dumps(pickle.loads(saved)))
    assert back == pattern
    assert back.advance().states() == {(0, 0): 2, (2, 0): 1}
    assert back.render().data == pattern.render().data


def test_a_large_pattern_keeps_its_cells_under_another_rule():
    # It has more squares than one stage of a copy takes.
    soup = Pattern.soup(3000, 3000, seed=1)
    assert soup.with_rule("LifeHistory").digest == soup.digest
