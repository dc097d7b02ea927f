"""Sweeps as sequences of logs."""

import csv
import hashlib
import operator
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from . import _library as c
from ._library import lib
from ._logs import Log, structured

COLUMN_TYPES: dict[str, type] = {
    **dict.fromkeys(("status", "stop_reason", "hash", "file"), str),
    **dict.fromkeys(("run", "frames"), np.int64),
    "seed": np.uint64,
}


def _column(name: str, cells: Sequence[str]) -> NDArray[Any]:
    kind = COLUMN_TYPES.get(name)
    if kind is str:
        return np.array(cells, str)
    if kind and all(cells):
        return np.array([int(cell) for cell in cells], kind)
    return np.array([float(cell or "nan") for cell in cells])


def _read_manifest(folder: Path) -> NDArray[Any]:
    path = folder / "manifest.csv"
    names: list[str] = []
    rows: list[list[str]] = []
    if path.exists():
        with path.open(newline="", encoding="utf-8-sig") as file:
            names, *rows = [*filter(None, csv.reader(file))] or [[]]
    is_sound = {"run", "status", "file"} <= {*names} and {*map(len, rows)} <= {len(names)}
    if not is_sound or not any(row[names.index("file")].endswith(".npz") for row in rows):
        c.Handle(lib.phys2d_sweep_open(c.c_text(folder))).close()  # raises a more exact error
    if not is_sound:
        raise c.Error(f"{path} is not as phys2d-sweep wrote it, with commas and whole rows")
    columns = {}
    for name, cells in zip(names, zip(*rows) if rows else [()] * len(names)):
        try:
            columns[name] = _column(name, cells)
        except (ValueError, OverflowError) as error:
            raise c.Error(f"{path}: the column {name!r} must hold numbers: {error}") from None
    return structured(columns)


class Sweep(Sequence[Log]):
    """The runs of a sweep's folder, in the order of its manifest. It holds no file open."""

    def __init__(self, folder: c.FilePath) -> None:
        self.folder = Path(folder).absolute()
        self.manifest = _read_manifest(self.folder)

    def _subset(self, rows: Any) -> "Sweep":
        subset = Sweep.__new__(Sweep)
        subset.folder, subset.manifest = self.folder, self.manifest[rows]
        return subset

    def __repr__(self) -> str:
        return f"<phys2d.Sweep of {len(self)} runs in {str(self.folder)!r}>"

    def __len__(self) -> int:
        return len(self.manifest)

    @overload
    def __getitem__(self, index: int) -> Log:
        ...

    @overload
    def __getitem__(self, index: slice | list[int] | NDArray[Any]) -> "Sweep":
        ...

    def __getitem__(self, index: Any) -> "Log | Sweep":
        """A run's log; or for a slice, a mask or an array of indices, a sweep of those runs."""
        if isinstance(index, slice):
            return self._subset(index)
        if np.ndim(index) > 0:
            return self._subset(np.asarray(index) if len(index) else slice(0))
        row = self.manifest[operator.index(index)]
        if not row["file"]:
            raise c.Error(
                f"run {row['run']} left no log: its status is {row['status']}; "
                "sweep.ok and sweep.split() leave such runs out"
            )
        return Log(self.folder / str(row["file"]))

    def __iter__(self) -> Iterator[Log]:
        return (self[index] for index in range(len(self)))

    @property
    def ok(self) -> "Sweep":
        """The runs whose status is ok."""
        return self._subset(self.manifest["status"] == "ok")

    def split(
        self, fractions: Sequence[float] = (0.8, 0.1, 0.1), seed: int = 0, by: str = "run"
    ) -> tuple["Sweep", ...]:
        """Shares out the runs that are ok, by the seed alone: the same on any machine.

        Runs with one value in the manifest's column `by` stay together.
        """
        if min(fractions, default=-1) < 0 or not np.isclose(sum(fractions), 1):
            raise ValueError(f"the fractions must not be negative, and add up to 1: {fractions}")
        usable, seed = self.ok, operator.index(seed)
        values, groups = np.unique(usable.manifest[by], return_inverse=True)
        keys = [hashlib.sha256(f"{seed} {value}".encode()).digest() for value in values.tolist()]
        places = np.argsort(sorted(range(len(keys)), key=keys.__getitem__))
        ends = np.rint(np.cumsum(fractions)[:-1] * len(keys))
        parts = np.searchsorted(ends, places[groups], side="right")
        return tuple(usable._subset(parts == part) for part in range(len(fractions)))

    def to_parquet(self, folder: c.FilePath) -> None:
        """Writes manifest.parquet, and TABLE.parquet with a `run` column for each table.

        It needs pyarrow. Its memory does not grow with the number of runs.
        """
        from ._parquet import write_sweep

        logged = self._subset(self.manifest["file"] != "")
        write_sweep(self.manifest, zip(logged.manifest["run"].tolist(), logged), Path(folder))


def open(path: c.FilePath) -> Any:
    """A Log, or for a folder a Sweep."""
    return Sweep(path) if Path(path).is_dir() else Log(path)
