"""Questions, against published facts."""

import dataclasses
import pickle
from fractions import Fraction

import pytest

import farlife
from farlife import Pattern

GUN, GLIDER, BLOCK = Pattern("gosper-gun"), Pattern("glider"), Pattern("block")


def test_a_ship_a_gun_and_a_methuselah():
    ship = GLIDER.analyze()
    assert (ship.kind, ship.period, ship.displacement) == ("spaceship", 4, (1, 1))
    assert (ship.apgcode, ship.name, ship.speed) == ("xq4_153", "glider", "c/4 diagonal")
    gun = GUN.analyze()
    assert (gun.kind, gun.period, gun.emits) == ("gun", 30, {"xq4_153": 1})
    assert (gun.growth, gun.growth_rate, gun.streams[0].heading) == ("linear", Fraction(1, 6), "SE")
    ash = Pattern("r-pentomino").analyze()
    assert (ash.lifespan, ash.census["xs4_33"], sum(ash.census.values())) == (1103, 8, 25)


def test_details_and_claims():
    pulsar = Pattern("pulsar")
    assert pulsar.analyze().details is None
    details = pulsar.analyze(details=True).details
    assert (details.min_population, details.max_population, details.stator) == (48, 72, 24)
    assert GLIDER.test_period(8, details=True).details.rule_range == ("B3/S23", "B3678/S0235678")
    assert (pulsar.test_period(6).period, pulsar.test_period(4)) == (3, None)


def test_results_have_their_fields_and_can_be_pickled():
    gun, ship, reports = GUN.analyze(), GLIDER.analyze(details=True), []
    with pytest.raises(TimeoutError):
        Pattern("2o$2o!", "B2/S").advance(10**9, timeout=0.3, progress=reports.append)
    for result in [
        gun,
        *gun.streams,
        ship.details,
        GUN.compare(GUN),
        GUN.render(),
        farlife.configure(),
        *reports,
    ]:
        assert list(vars(result)) == [field.name for field in dataclasses.fields(result)]
        assert pickle.loads(pickle.dumps(result)) == result
    assert pickle.loads(pickle.dumps(GUN.census())).active == GUN.census().active


def test_census_and_objects():
    census = GUN.advance(3 * 10**13).census()
    assert (census, census.active) == ({"xq4_153": 10**12, "xs4_33": 2}, 28)
    pair = BLOCK | GLIDER.shift(20, 5)
    assert set(pair.objects()) == {(0, 0, "xs4_33", "block"), (20, 5, "xq4_153", "glider")}
    assert pair.census(within=(10, 0, 50, 50)) == {"xq4_153": 1}
    assert len(pair.objects(limit=1)) == 1


def test_find_and_replace():
    turned = GLIDER.advance(1).transform("flip_x").shift(30, 0)
    field = GLIDER | turned | BLOCK.shift(0, 30)
    assert (field.count(GLIDER), field.count(GLIDER, as_is=True)) == (2, 1)
    assert field.count(Pattern("o!"), loose=True, as_is=True) == 14
    [match] = field.find(GLIDER, within=(10, -10, 50, 50))
    assert (match.x, match.y) == turned.bounding_box[:2]
    assert (
        GLIDER.advance(match.phase).transform(match.symmetry).compare(turned).symmetry == "identity"
    )
    assert field.replace(GLIDER, Pattern()) == BLOCK.shift(0, 30)
    assert len(GUN.advance(3 * 10**13).find(GLIDER, limit=3)) == 3


def test_what_was_left_out_is_a_warning():
    with pytest.warns(UserWarning, match="phase"):
        assert GUN.count(GUN) == 1


def test_when():
    assert GLIDER.when((0, 1_000_002, 2_000_000, 1), 10**12) == 3_999_997
    assert GLIDER.when((-9, -9, 2, 2), 1000) is None


def test_compare_and_metafy():
    comparison = GLIDER.compare(GLIDER.transform("flip_y").shift(9, 9))
    assert vars(comparison) == {
        "only_in_first": 5,
        "only_in_second": 5,
        "symmetry": "flip_y",
        "shift": (9, 9),
    }
    assert GLIDER.compare(BLOCK).symmetry is None
    tiled = GLIDER.metafy(BLOCK, Pattern("o!"), 10, margin=1)
    assert (tiled.population, tiled.bounding_box) == (5 * 4 + 20, (-10, -10, 41, 41))


def test_series():
    def generations(*args, **options):
        return [later.generation for later in GUN.advance(5).series(*args, **options)]

    assert generations(10, every=4) == [5, 9, 13, 15]
    assert generations(10, log=True) == [5, 6, 7, 9, 13, 15]
    assert generations(0) == [5]
    assert generations(300) == list(range(5, 306, 3))
    assert [later.population for later in GUN.series(90, every=30)] == [36, 41, 46, 51]


def test_searches_add_up_and_their_soups_come_back():
    first, second = farlife.search(20, prefix="a"), farlife.search(10, prefix="a", start=20)
    whole = farlife.search(30, prefix="a", checkpoint="search.json")
    assert (first + second).census == whole.census
    assert pickle.loads(pickle.dumps(whole)) == whole
    assert farlife.search(30, prefix="a", checkpoint="search.json", timeout=0).soups == 30
    rarest = list(whole.census)[-1]
    assert rarest in Pattern.hashed_soup(whole.samples[rarest][0]).analyze().census
    soup, lifespan = next(iter(whole.longest_lived.items()))
    assert Pattern.hashed_soup(soup).analyze().lifespan == lifespan
    with pytest.raises(ValueError, match="a0"):
        first + whole
