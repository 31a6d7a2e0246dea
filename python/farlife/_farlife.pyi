from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from os import PathLike
from typing import ClassVar, Literal, SupportsIndex, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._results import Analysis, Census, Comparison, Match, Object, Picture, Progress, Rect, Settings

__all__ = [
    "Pattern",
    "Search",
    "__version__",
    "_after_fork_in_child",
    "_after_fork_in_parent",
    "_before_fork",
    "builtin_patterns",
    "configure",
    "load",
    "load_all",
    "search",
]

_Path: TypeAlias = str | PathLike[str]
_Rule: TypeAlias = str | Pattern
_Rect: TypeAlias = Sequence[SupportsIndex]
_Cells: TypeAlias = Iterable[Sequence[SupportsIndex]] | Mapping[tuple[int, int], int]
_Engine: TypeAlias = Literal["auto", "hashlife", "streamlife", "dense", "naive"]
_Format: TypeAlias = Literal["rle", "macrocell", "mcell", "plaintext", "life106"]
_PictureFormat: TypeAlias = Literal["png", "svg", "gif", "txt", "blocks", "braille"]

__version__: str

@final
class Pattern:
    def __new__(
        cls,
        source: str | None = None,
        rule: _Rule | None = None,
        *,
        wrap: bool = False,
        all_states: bool = False,
    ) -> Pattern: ...
    @staticmethod
    def from_cells(cells: _Cells, rule: _Rule | None = None) -> Pattern: ...
    @staticmethod
    def from_numpy(array: ArrayLike, rule: _Rule | None = None) -> Pattern: ...
    @staticmethod
    def soup(
        width: int, height: int, rule: _Rule | None = None, *, seed: int, density: float = 0.5
    ) -> Pattern: ...
    @staticmethod
    def hashed_soup(id: str, rule: _Rule | None = None, *, symmetry: str = "C1") -> Pattern: ...
    @property
    def rule(self) -> str: ...
    @property
    def generation(self) -> int: ...
    @property
    def population(self) -> int: ...
    @property
    def bounding_box(self) -> Rect | None: ...
    @property
    def grid(self) -> Rect | None: ...
    @property
    def digest(self) -> str: ...
    @property
    def name(self) -> str | None: ...
    @property
    def author(self) -> str | None: ...
    @property
    def comments(self) -> list[str]: ...
    def state_counts(self) -> dict[int, int]: ...
    def cells(self) -> list[tuple[int, int]]: ...
    def states(self) -> dict[tuple[int, int], int]: ...
    def to_numpy(self, rect: _Rect | None = None) -> NDArray[np.uint8]: ...
    def rle(self) -> str: ...
    def text(self, format: _Format) -> str: ...
    def save(self, path: _Path, format: _Format | None = None) -> None: ...
    def advance(
        self,
        generations: SupportsIndex = 1,
        *,
        engine: _Engine = "auto",
        timeout: float | None = None,
        progress: Callable[[Progress], object] | None = None,
        checkpoint: _Path | None = None,
        checkpoint_every: float = 600,
    ) -> Pattern: ...
    def series(
        self,
        generations: SupportsIndex,
        *,
        every: SupportsIndex | None = None,
        log: bool = False,
        timeout: float | None = None,
    ) -> Iterator[Pattern]: ...
    def shift(self, x: SupportsIndex, y: SupportsIndex) -> Pattern: ...
    def transform(self, symmetry: str) -> Pattern: ...
    def crop(self, rect: _Rect) -> Pattern: ...
    def with_cells(self, cells: _Cells) -> Pattern: ...
    def with_rule(self, rule: _Rule) -> Pattern: ...
    def metafy(
        self,
        on: Pattern,
        off: Pattern,
        pitch: SupportsIndex,
        *,
        margin: int = 0,
        timeout: float | None = None,
    ) -> Pattern: ...
    def analyze(self, *, details: bool = False, timeout: float | None = 60) -> Analysis: ...
    def test_period(
        self, period: SupportsIndex, *, details: bool = False, timeout: float | None = None
    ) -> Analysis | None: ...
    def census(
        self, *, max_period: int = 256, within: _Rect | None = None, timeout: float | None = None
    ) -> Census: ...
    def objects(
        self,
        *,
        max_period: int = 256,
        within: _Rect | None = None,
        limit: int | None = None,
        timeout: float | None = None,
    ) -> list[Object]: ...
    def count(
        self,
        needle: Pattern,
        *,
        loose: bool = False,
        as_is: bool = False,
        within: _Rect | None = None,
        timeout: float | None = None,
    ) -> int: ...
    def find(
        self,
        needle: Pattern,
        *,
        loose: bool = False,
        as_is: bool = False,
        within: _Rect | None = None,
        limit: int | None = None,
        timeout: float | None = None,
    ) -> list[Match]: ...
    def replace(
        self,
        needle: Pattern,
        replacement: Pattern,
        *,
        loose: bool = False,
        as_is: bool = False,
        within: _Rect | None = None,
        timeout: float | None = None,
    ) -> Pattern: ...
    def when(
        self, rect: _Rect, generations: SupportsIndex, *, timeout: float | None = None
    ) -> int | None: ...
    def compare(self, other: Pattern) -> Comparison: ...
    def render(
        self,
        path: _Path | None = None,
        *,
        format: _PictureFormat | None = None,
        size: tuple[int, int] | None = None,
        crop: _Rect | None = None,
        theme: Literal["dark", "light"] = "dark",
        axes: bool = False,
        scale_bar: bool = False,
        frames: int = 60,
        step: SupportsIndex = 1,
        delay: float = 0.1,
        follow: bool = False,
        timeout: float | None = None,
    ) -> Picture: ...
    def _repr_png_(self) -> bytes: ...
    def __getitem__(self, cell: tuple[SupportsIndex, SupportsIndex], /) -> int: ...
    def __bool__(self) -> bool: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def __or__(self, other: Pattern, /) -> Pattern: ...
    def __and__(self, other: Pattern, /) -> Pattern: ...
    def __sub__(self, other: Pattern, /) -> Pattern: ...
    def __xor__(self, other: Pattern, /) -> Pattern: ...
    def __ror__(self, other: Pattern, /) -> Pattern: ...
    def __rand__(self, other: Pattern, /) -> Pattern: ...
    def __rsub__(self, other: Pattern, /) -> Pattern: ...
    def __rxor__(self, other: Pattern, /) -> Pattern: ...
    def __copy__(self) -> Pattern: ...
    def __deepcopy__(self, memo: object, /) -> Pattern: ...

@final
class Search:
    @staticmethod
    def from_json(text: str) -> Search: ...
    def to_json(self) -> str: ...
    @property
    def rule(self) -> str: ...
    @property
    def symmetry(self) -> str: ...
    @property
    def soups(self) -> int: ...
    @property
    def census(self) -> dict[str, int]: ...
    @property
    def samples(self) -> dict[str, list[str]]: ...
    @property
    def longest_lived(self) -> dict[str, int]: ...
    @property
    def unsettled(self) -> dict[str, Analysis]: ...
    @property
    def notes(self) -> list[str]: ...
    __hash__: ClassVar[None]  # type: ignore[assignment]
    def __eq__(self, other: object, /) -> bool: ...
    def __add__(self, other: Search, /) -> Search: ...
    def __radd__(self, other: Search, /) -> Search: ...

def load(
    path: _Path,
    rule: _Rule | None = None,
    *,
    wrap: bool = False,
    all_states: bool = False,
    timeout: float | None = None,
) -> Pattern: ...
def load_all(
    path: _Path,
    rule: _Rule | None = None,
    *,
    wrap: bool = False,
    all_states: bool = False,
    skip_bad: bool = False,
    timeout: float | None = None,
) -> dict[str, Pattern]: ...
def builtin_patterns() -> list[str]: ...
def search(
    soups: int,
    rule: _Rule | None = None,
    *,
    symmetry: str = "C1",
    prefix: str = "",
    start: int = 0,
    timeout: float | None = None,
    progress: Callable[[Progress], object] | None = None,
    checkpoint: _Path | None = None,
    checkpoint_every: float = 600,
) -> Search: ...
def configure(
    *,
    memory: int | None = None,
    threads: int | None = None,
    rules: _Path | Sequence[_Path] | None = None,
) -> Settings: ...
def _before_fork() -> None: ...
def _after_fork_in_parent() -> None: ...
def _after_fork_in_child() -> None: ...
