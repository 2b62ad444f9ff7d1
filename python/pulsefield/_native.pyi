from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Literal, NotRequired, Self, TypeAlias, TypedDict, Unpack, final, type_check_only

import numpy as np
from numpy.typing import ArrayLike, NDArray

__all__ = ["LeftOutWarning", "Simulation", "__version__", "census", "survey"]
__version__: str

_Path: TypeAlias = str | PathLike[str]
_FilmOption: TypeAlias = _Path | float | tuple[float, ...] | list[float] | None
_Offset: TypeAlias = tuple[int, int]
_End: TypeAlias = tuple[int, int, int]

class LeftOutWarning(UserWarning): ...

@type_check_only
class _Settings(TypedDict, total=False):
    cells: ArrayLike | None
    rule: _Path | None
    rule_text: str | None
    rule_path: _Path | Sequence[_Path] | None
    size: int | tuple[int, int] | str | None
    edges: str | None
    golly_b0: bool | None
    start: str | None
    seed: int | None
    colours: int | None
    colors: int | None
    spin: float | None
    weights: Sequence[int] | None
    nova: int | None
    backend: str | None
    adapter: str | None
    skip: bool | None
    history: int | None
    max_worlds: int | None

@type_check_only
class _Identity(TypedDict):
    kind: Literal["still life", "oscillator", "spaceship", "gun", "puffer", "settles", "dies", "unknown"]
    period: int | None
    shift: list[int] | None
    speed: str | None
    apgcode: str | None
    name: str | None
    heat: float | None
    min_rule: str | None
    max_rule: str | None
    lifespan: int | None
    objects: dict[str, int] | None

@type_check_only
class _CensusColumns(TypedDict):
    apgcode: list[str]
    name: list[str | None]
    count: NDArray[np.int64]
    samples: list[list[str]]

@type_check_only
class _Counts(TypedDict):
    population: int
    states: dict[str, int]
    lit: NotRequired[int]
    born: NotRequired[int]
    folded: NotRequired[int]
    flips: NotRequired[int]
    void: NotRequired[int]
    wells: NotRequired[int]

@type_check_only
class _Columns(TypedDict):
    rule: list[str]
    seed: NDArray[np.uint64]
    spin: NDArray[np.float64]
    population: NDArray[np.int64]
    changed: NDArray[np.int64]
    period: NDArray[np.float64]
    digest: list[str]

@final
class Simulation:
    def __new__(cls, input: _Path | bytes | None = None, **settings: Unpack[_Settings]) -> Self: ...
    @property
    def step(self) -> int: ...
    @property
    def rule(self) -> str: ...
    @property
    def backend(self) -> Literal["gpu", "cpu", "hash", "reference"]: ...
    @property
    def worlds(self) -> list[tuple[int, int]]: ...
    @property
    def notes(self) -> list[str]: ...
    @property
    def states(self) -> list[str]: ...
    def advance(self, steps: int = 1) -> None: ...
    def back(self, steps: int = 1) -> None: ...
    def seek(self, step: int) -> None: ...
    def set_cells(self, cells: ArrayLike, at: tuple[int, int] = ..., world: int = 0) -> None: ...
    def paste(
        self,
        input: _Path | bytes,
        at: tuple[int, int] = ...,
        turn: int = 0,
        mirror: bool = False,
        world: int = 0,
    ) -> None: ...
    def set_rule(self, rule: _Path) -> None: ...
    def set_well(self, x: int, y: int, well: bool = True) -> None: ...
    def set_link(
        self, x: int, y: int, first: _Offset, second: _Offset | None = None, world: int = 0
    ) -> None: ...
    def add_wormhole(self, one: _End, other: _End) -> None: ...
    def undo(self) -> bool: ...
    def redo(self) -> bool: ...
    def reshape(self, size: int | tuple[int, int] | str, edges: str) -> None: ...
    def live_cells(self, world: int = 0) -> NDArray[np.int64]: ...
    def wells(self) -> NDArray[np.int64]: ...
    def links(self, world: int = 0) -> list[tuple[int, int, _Offset, _Offset | None]]: ...
    def wormholes(self) -> list[tuple[_End, _End]]: ...
    def explain(self, x: int, y: int, world: int = 0) -> str: ...
    def advance_until_repeat(self, limit: int) -> tuple[int, tuple[int, int]] | None: ...
    def identify(self, limit: int = 100_000) -> _Identity: ...
    def cells(self, world: int = 0, area: tuple[int, int, int, int] | None = None) -> NDArray[np.uint8]: ...
    def image(self, world: int = 0) -> NDArray[np.uint8]: ...
    def render(self, **options: _FilmOption) -> NDArray[np.uint8]: ...
    def record(self, path: _Path, steps: int, **options: _FilmOption) -> None: ...
    def counts(self) -> _Counts: ...
    def bounds(self, world: int = 0) -> tuple[int, int, int, int] | None: ...
    def digest(self) -> str: ...
    def save(self, path: _Path, world: int = 0) -> list[str]: ...
    def to_bytes(self, format: Literal["png", "npy", "rle", "mc", "pfs"]) -> bytes: ...
    def permalink(self) -> str: ...
    def __getnewargs__(self) -> tuple[bytes]: ...
    def _repr_png_(self) -> bytes | None: ...

def census(
    *, soups: int | range, rule: _Path | None = None, root: str = "pulsefield_a", symmetry: str = "C1"
) -> _CensusColumns: ...
def survey(
    input: _Path | bytes | None = None,
    *,
    steps: int,
    rules: Iterable[_Path] | Literal["life-like"] | None = None,
    seeds: Iterable[int] | None = None,
    spins: Iterable[float] | None = None,
    **settings: Unpack[_Settings],
) -> _Columns: ...
