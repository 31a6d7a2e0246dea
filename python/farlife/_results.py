"""The plain values that the native module returns."""

from __future__ import annotations

import binascii
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from fractions import Fraction


class Rect(NamedTuple):
    """A rectangle of cells, by its top-left cell and its size. y grows downward."""

    x: int
    y: int
    width: int
    height: int


class Match(NamedTuple):
    """Where a needle was found: the corner of its box, and how it is turned and advanced there."""

    x: int
    y: int
    symmetry: str
    phase: int


class Object(NamedTuple):
    """One object of a census: the corner of its box, its apgcode, and any common name."""

    x: int
    y: int
    apgcode: str
    name: str | None


class Census(dict[str, int]):
    """The count of each object by its apgcode, commonest first."""

    active: int
    """How many live cells belong to no object."""
    notes: list[str]
    """What was left out, and why."""


class _Record:
    """Leaves out of its repr the many fields that do not apply."""

    def __repr__(self) -> str:
        shown = (
            f"{name}={value!r}" for name, value in vars(self).items() if value not in (None, {}, [])
        )
        return f"{type(self).__name__}({', '.join(shown)})"


@dataclass(frozen=True, kw_only=True)
class Stream:
    """One ship that a gun, puffer or rake sends out in every period."""

    apgcode: str
    heading: str
    """A point of the compass, such as "SE", or an oblique direction, such as "(2,-1)"."""
    lane: int
    lane_step: int
    """How much each ship's lane differs from the last one's."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Details(_Record):
    """The figures of a pattern that repeats, settles or dies. Each is None unless it applies."""

    mod: int | None
    """The fewest generations after which it is back, perhaps turned or reflected."""
    heat: float | None
    volatility: float | None
    rotor: int | None
    stator: int | None
    min_population: int | None
    max_population: int | None
    max_population_at: int | None
    final_population: int | None
    rule_range: tuple[str, str] | None
    """The least and the greatest outer-totalistic rule under which it has the same phases."""
    isotropic_rule_range: tuple[str, str] | None
    stopped_by: Literal["time", "memory"] | None
    """What ran out before every figure was found. Those that are given are exact."""
    notes: list[str]


@dataclass(frozen=True, kw_only=True, repr=False)
class Analysis(_Record):
    """What a pattern is. A field that does not apply is None or empty."""

    kind: str
    """One of empty, still_life, oscillator, spaceship, gun, puffer, rake, dies and settles,
    which are proved, or undecided."""
    period: int | None
    displacement: tuple[int, int] | None
    speed: str | None
    apgcode: str | None
    name: str | None
    lifespan: int | None
    """The first generation that is empty, or made only of objects that never meet again."""
    census: dict[str, int]
    """The counts of those objects by apgcode, or of the parts of a pattern that repeats."""
    emits: dict[str, int]
    """The ships that are sent out in each period."""
    streams: list[Stream]
    leaves: dict[str, int]
    """The objects that a puffer leaves in each period."""
    since: int | None
    """The generation from which a gun, puffer or rake is regular."""
    debris: dict[str, int] | None
    """The objects that its start left over, if they were counted."""
    growth: str | None
    """Bounded, linear or quadratic, in lower case. It is an estimate if the kind is undecided."""
    growth_rate: Fraction | None
    checked_until: int | None
    """The last generation that an undecided analysis looked at."""
    stopped_by: Literal["time", "memory"] | None
    notes: list[str]
    """What was left out, and why."""
    details: Details | None


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """How the cells of two patterns relate."""

    only_in_first: int
    only_in_second: int
    symmetry: str | None
    """With `shift` after it, what turns the first into the second, if anything does."""
    shift: tuple[int, int] | None


@dataclass(frozen=True, kw_only=True, repr=False)
class Picture:
    """What `Pattern.render` has drawn. A notebook shows it, and `str` gives any text."""

    data: bytes
    """The contents of its file."""
    format: str
    size: tuple[int, int]
    """The width and the height in pixels or, for characters, in dots."""

    def __repr__(self) -> str:
        return f"<Picture {self.format}, {self.size[0]} by {self.size[1]}>"

    def __str__(self) -> str:
        return repr(self) if self.format in ("png", "gif") else self.data.decode()

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        if self.format in ("png", "gif"):
            return {f"image/{self.format}": binascii.b2a_base64(self.data, newline=False).decode()}
        return {"image/svg+xml" if self.format == "svg" else "text/plain": str(self)}


@dataclass(frozen=True, kw_only=True)
class Progress:
    """How far a run or a search has come."""

    generation: int
    soups: int
    seconds: float


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What `configure` sets."""

    memory: int
    threads: int
    rules: list[str]
