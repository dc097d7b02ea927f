"""Logs as arrays."""

import functools
import html
import io
import os
import shutil
import tempfile
import weakref
import zipfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from . import _library as c
from ._library import lib

GRIDS = "bodies", "particles"  # the tables that an npz keeps by frame and object


class Arrays(Mapping[str, NDArray[Any]]):
    """Those of an npz in memory. Each is parsed when first needed, as a loader needs few."""

    def __init__(self, npz: bytes) -> None:
        file: Any = io.BytesIO(npz)
        self._archive = np.lib.npyio.NpzFile(file)
        self._parsed: dict[str, Any] = dict.fromkeys(self._archive.files)

    def __getitem__(self, name: str) -> NDArray[Any]:
        if self._parsed[name] is None:
            self._parsed[name] = self._archive[name]
        return np.asarray(self._parsed[name])

    def __contains__(self, name: object) -> bool:
        return name in self._parsed

    def __iter__(self) -> Iterator[str]:
        return iter(self._parsed)

    def __len__(self) -> int:
        return len(self._parsed)


def _remove(folder: str, owner: int) -> None:
    if os.getpid() == owner:  # a forked loader's end is not its parent's
        shutil.rmtree(folder, ignore_errors=True)


def _from_bytes(contents: bytes) -> "Log":
    return Log._temporary(lambda path: path.write_bytes(contents))


class Log:
    """The arrays of a log or an npz, as phys2d-dump(1) lists them, read when first needed.

    Each is an attribute, such as `bodies`, `time` or `particles`.
    """

    _is_temporary = False

    def __init__(self, path: c.FilePath) -> None:
        self.path = Path(path).absolute()
        self._is_npz = self.path.suffix == ".npz"
        self._file = self.path.parent if self.path.parent.is_file() else self.path  # its pack
        if not self._is_npz:
            with c.Handle(lib.phys2d_log_open(c.c_text(self.path))) as log:
                c.pass_on_warnings(log._handle)
        self._first_stamp = self._stamp()

    @staticmethod
    def _temporary(write: Callable[[Path], object]) -> "Log":
        """Of the file that `write` makes, which lasts as long as the Log."""
        folder = tempfile.mkdtemp(prefix="phys2d-")
        log = Log.__new__(Log)
        weakref.finalize(log, _remove, folder, os.getpid())
        write(Path(folder, "run.p2log"))
        Log.__init__(log, Path(folder, "run.p2log"))
        log._is_temporary = True
        return log

    def __reduce__(self) -> Any:
        if self._is_temporary:
            return _from_bytes, (self.path.read_bytes(),)
        return Log, (self.path,)

    def __repr__(self) -> str:
        return f"phys2d.Log({str(self.path)!r})"

    def _stamp(self) -> tuple[int, ...]:
        status = self._file.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns

    def _check_unchanged(self) -> None:
        if self._stamp() != self._first_stamp:
            raise c.Error(f"{self._file} has changed since it was opened; open it again")

    def _export(self, path: c.FilePath, **options: Any) -> None:
        self._check_unchanged()
        if self._is_npz:
            raise c.Error(f"{self.path} cannot be drawn or played: that needs a .p2log")
        with c.Handle(lib.phys2d_log_open(c.c_text(self.path))) as log:
            c.checked(lib.phys2d_log_export(log._handle, c.c_text(path), c.c_options(options)))

    def _exported(self, name: str, **options: Any) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self._export(f"{folder}/{name}", **options)
            return Path(folder, name).read_bytes()

    @functools.cached_property
    def arrays(self) -> Arrays:
        if not self._is_npz:
            return Arrays(self._exported("log.npz"))
        self._check_unchanged()
        try:
            if self._file == self.path:
                return Arrays(self.path.read_bytes())
            with zipfile.ZipFile(self._file) as pack:
                return Arrays(pack.read(self.path.name))
        except (zipfile.BadZipFile, KeyError) as error:
            raise c.Error(f"cannot read {self.path}: {error}") from None

    def __getattr__(self, name: str) -> NDArray[Any]:
        if name.startswith("_") or name in ("path", "arrays"):
            raise AttributeError(name)
        if name not in self.arrays:
            raise AttributeError(f"the log has no array {name!r}; it has {list(self.arrays)}")
        return self.arrays[name]

    def __getitem__(self, key: object) -> NoReturn:
        name = repr(key) if isinstance(key, str) else "NAME"
        raise TypeError(
            f"a log takes no index: a body is log.bodies[:, log.body_names.index({name})], "
            f"a probe log.table('probes')[{name}], and an array log.arrays[{name}]"
        )

    @property
    def body_names(self) -> list[str]:
        return [str(name) for name in self.arrays.get("body_names", [])]

    @property
    def tables(self) -> list[str]:
        grids = [name for name in GRIDS if name in self.arrays]
        return grids + [name for name in self.arrays if self.arrays[name].dtype.names]

    def table(self, name: str) -> NDArray[Any]:
        """A structured array with the table's columns, which pandas.DataFrame takes."""
        if name not in self.arrays or not (name in GRIDS or self.arrays[name].dtype.names):
            raise c.Error(f"the log has no table {name!r}; it has {self.tables}")
        array = self.arrays[name]
        if name == "probes" and "probe_names" in self.arrays:  # too many for an npy's header
            columns = {x: array[x] for x in array.dtype.names or () if x != "values"}
            return structured(columns | dict(zip(self.probe_names.tolist(), array["values"].T)))
        if array.dtype.names:
            return array
        cells = np.nonzero(~np.isnan(array[..., 0]))  # by run if a sweep was dumped, frame, object
        when, which = cells[:-1], cells[-1]
        columns = {"run": self.run[when[0]]} if len(when) > 1 else {}
        columns.update(frame=self.frame[when], time=self.time[when])
        if name == "bodies":
            columns["body"] = self.arrays["body_names"][which]
            columns.update(zip(("x", "y", "angle", "vx", "vy", "omega"), array[cells].T))
            columns["awake"] = self.awake[cells]
        else:
            columns.update(particle=self.particle_ids[which], group=self.particle_groups[which])
            columns.update(zip(("x", "y", "vx", "vy"), array[cells].T))
        return structured(columns)

    def images(self, *layers: str, width: int, height: int | None = None, **options: Any) -> Arrays:
        """Draws the arrays of `phys2d-render --layers`, each by frame, row and column.

        The height suits the view by default. Options are `step`, `line_width` and `particle_scale`.
        """
        if not layers:
            raise TypeError("name a layer: 'rgb', 'instance', 'label:NAME' or 'flow'")
        options.update(layer=layers, width=width, height=height)
        return Arrays(self._exported("images.npz", **options))

    def write_player(self, path: c.FilePath) -> None:
        """Writes the HTML page that plays it."""
        if Path(path).suffix != ".html":
            raise ValueError(f"a player is an .html file, and this is {os.fspath(path)!r}")
        self._export(path)

    def _repr_html_(self) -> str | None:
        if self._is_npz:
            return None
        page = html.escape(self._exported("player.html").decode())
        return f'<iframe srcdoc="{page}" style="width: 100%; height: 560px; border: 0"></iframe>'


def structured(columns: dict[str, NDArray[Any]]) -> NDArray[Any]:
    length = len(next(iter(columns.values())))
    rows = np.empty(length, [(name, column.dtype) for name, column in columns.items()])
    for name, column in columns.items():
        rows[name] = column
    return rows
