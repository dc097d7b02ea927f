"""One world, stepped and steered by its caller."""

import ctypes
import functools
import os
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _library as c
from ._library import lib, pass_on_warnings
from ._logs import Log

ONE_FRAME = ctypes.c_int64(1)


def _step_to_end(world: c.Handle) -> None:
    def step(count: int) -> bool:
        return bool(lib.phys2d_step(world._handle, count, None, 0) == c.RUNNING)

    world._in_slices(2**63 - 1, step)  # a failure is told by phys2d_finish


def _restore(saved: bytes) -> "Simulation":
    return Simulation._adopt(lib.phys2d_restore(saved, len(saved)))


class Simulation(c.Handle):
    """A scene at frame 0. Further keywords are options of phys2d-run, such as `frames=100`.

    With `log`, closing it writes the episode there.
    """

    _log: str | None = None

    def __init__(
        self,
        scene: c.Scene,
        params: Mapping[str, Any] | None = None,
        seed: int | None = None,
        log: c.FilePath | None = None,
        **options: Any,
    ) -> None:
        with c.open_scene(scene, params, {"seed": seed, **options}) as source:
            self._begin(lib.phys2d_world_open(source._handle, None))
        if lib.phys2d_get_status(self._handle) == c.REJECTED:
            self.step()  # raises the reason
        if log is not None:
            # Fail now, not after the episode, if the log cannot be written.
            c.Handle(lib.phys2d_replay(self._handle, c.c_text(log), 0)).close()
            Path(f"{os.fspath(log)}.partial").unlink(missing_ok=True)
            self._log = os.path.abspath(log)
        pass_on_warnings(self._handle)

    def _begin(self, pointer: int | None) -> None:
        super().__init__(pointer)

    @classmethod
    def _adopt(cls, pointer: int | None) -> "Simulation":
        simulation = cls.__new__(cls)
        simulation._begin(pointer)
        return simulation

    @functools.cached_property
    def _input_places(self) -> dict[str, int]:
        return {name: k for k, name in enumerate(self.input_names)}

    @functools.cached_property
    def _inputs(self) -> c.Buffer:
        return c.Buffer(len(self._input_places))

    @functools.cached_property
    def _probes(self) -> tuple[list[str], c.Buffer]:
        names = self._names(c.PROBES)
        return names, c.Buffer(len(names))

    def _read_into(self, which: int, buffer: c.Buffer) -> None:
        with self._lock:
            if c.quick_read(self._address, which, buffer.items, buffer.count) < 0:
                self._read(which)  # raises the reason

    def _fill_inputs(self, inputs: Mapping[str, float] | ArrayLike) -> c.Buffer:
        places, buffer = self._input_places, self._inputs
        if type(inputs) is not dict and not isinstance(inputs, Mapping):
            buffer.array[:] = c.numbers(inputs, (len(places),), "the inputs")
            return buffer
        if len(inputs) != len(places):
            self._read_into(c.INPUTS, buffer)
        for name, value in inputs.items():
            if name not in places:
                raise c.Error(f"the scene has no input {name!r}; its inputs are {list(places)}")
            if not isinstance(value, float):
                value = c.numbers(value, (), f"the input {name!r}").item()
            buffer.items[places[name]] = value
        return buffer

    def step(self, frames: int = 1, inputs: Mapping[str, float] | ArrayLike | None = None) -> None:
        """Takes that many steps, or fewer if the run ends. Inputs hold until others are given."""
        with self._lock:
            given = c.NO_NUMBERS if inputs is None else self._fill_inputs(inputs)
            if type(frames) is int and frames == 1 and self._pointer:
                status = c.quick_step(self._address, ONE_FRAME, given.items, given.count)
                if status == c.RUNNING:
                    return
                c.checked(status)
            else:
                self._in_slices(
                    c.whole(frames, "frames"),
                    lambda n: c.checked(lib.phys2d_step(self._handle, n, given.items, given.count))
                    == c.RUNNING,
                )
            pass_on_warnings(self._handle)

    def do(self, action: Mapping[str, Any] | Sequence[Mapping[str, Any]]) -> None:
        """Any action of a scene, or a list of them. It takes effect as the next step begins."""
        if not isinstance(action, (Mapping, list, tuple)):
            raise TypeError(f"an action is a dict, and this is a {type(action).__name__}")
        with self._lock:
            c.checked(lib.phys2d_do(self._handle, c.scene_text(action)))

    def _read(self, which: int) -> c.Floats:
        with self._lock:
            return c.read(self._handle, which)

    def _names(self, which: int) -> list[str]:
        with self._lock:
            return c.names(self._handle, which)

    def _named(self, which: int) -> dict[str, float]:
        with self._lock:
            return dict(zip(self._names(which), self._read(which).tolist()))

    def _ask(self, function: Any) -> Any:
        with self._lock:
            return function(self._handle)

    @property
    def frame(self) -> int:
        return int(self._ask(lib.phys2d_frame))

    @property
    def dt(self) -> float:
        return float(self._ask(lib.phys2d_dt))

    @property
    def done(self) -> bool:
        return bool(self._ask(lib.phys2d_get_status) != c.RUNNING)

    @property
    def stop_reason(self) -> str:
        """Empty, unless a `stop` or an error has ended the run."""
        return c.decode(self._ask(lib.phys2d_stop_reason))

    @property
    def hash(self) -> str:
        """Of the present state, as `phys2d-run --json` prints it."""
        value = ctypes.c_uint64()
        with self._lock:
            c.checked(lib.phys2d_hash(self._handle, value))
        return f"{value.value:016x}"

    @property
    def bodies(self) -> c.Floats:
        """x, y, angle, vx, vy and omega of each body that is not static."""
        return self._read(c.BODIES).reshape(-1, c.BODY_WIDTH)

    @property
    def particles(self) -> c.Floats:
        """x, y, vx and vy of each particle, in order of creation."""
        return self._read(c.PARTICLES).reshape(-1, c.PARTICLE_WIDTH)

    @property
    def body_names(self) -> list[str]:
        return self._names(c.BODIES)

    @property
    def input_names(self) -> list[str]:
        return self._names(c.INPUTS)

    @property
    def inputs(self) -> dict[str, float]:
        return self._named(c.INPUTS)

    @property
    def probes(self) -> dict[str, float]:
        names, buffer = self._probes
        with self._lock:
            self._read_into(c.PROBES, buffer)
            return dict(zip(names, buffer.items[:]))

    @property
    def params(self) -> dict[str, float]:
        return self._named(c.PARAMS)

    def render(self, width: int = 600, height: int = 400) -> NDArray[np.uint8]:
        """The present frame as (row, column, RGB), in flat colours and the scene's `view`."""
        shape = c.whole(height, "height", 1, 13), c.whole(width, "width", 1, 13), 3
        pixels = np.empty(shape, np.uint8)
        with self._lock:
            c.checked(lib.phys2d_draw(self._handle, pixels.ctypes.data, shape[1], shape[0]))
        return pixels

    def copy(self) -> "Simulation":
        """A world that goes on exactly as this one would. It has the same past, but no `log`."""
        return self._adopt(self._ask(lib.phys2d_copy))

    __copy__ = copy

    def __reduce__(self) -> Any:
        size = ctypes.c_size_t()
        with self._lock:
            saved = ctypes.string_at(c.opened(lib.phys2d_save(self._handle, size)), size.value)
        return _restore, (saved,)

    def _replay(self, path: c.FilePath, to_the_end: bool) -> None:
        with self._lock:
            failed = lib.phys2d_get_status(self._handle) == c.FAILED
            replay = c.Handle(lib.phys2d_replay(self._handle, c.c_text(path), to_the_end))
        with replay:
            _step_to_end(replay)
            result = lib.phys2d_finish(replay._handle)
            if not failed or lib.phys2d_stop_reason(replay._handle).decode() != self.stop_reason:
                c.checked(result)
            if to_the_end:
                pass_on_warnings(replay._handle)

    def write_log(self, path: c.FilePath) -> None:
        """Logs the episode so far, with every input and action, by running it again."""
        self._replay(path, to_the_end=False)

    def close(self) -> None:
        with self._lock:
            log, self._log = self._log, None
            try:
                if self._pointer is not None:
                    if log is not None:
                        self.write_log(log)
                    pass_on_warnings(self._handle)
            finally:
                super().close()

    def __del__(self, close: Any = lib.phys2d_close) -> None:
        if self._log:
            warnings.warn(f"{self._log} was not written: close the simulation", RuntimeWarning)
        super().__del__(close)

    def _repr_html_(self) -> str | None:
        return Log._temporary(self.write_log)._repr_html_()


def run(
    scene: c.Scene,
    params: Mapping[str, Any] | None = None,
    seed: int | None = None,
    log: c.FilePath | None = None,
    **options: Any,
) -> Log:
    """Runs a scene to its end, as phys2d-run does. A failed expectation is an Error."""
    with c.open_scene(scene, params, {"seed": seed, **options}) as source:
        simulation = Simulation._adopt(lib.phys2d_world_open(source._handle, None))
    with simulation:
        lib.phys2d_warnings(simulation._handle)  # the logged run has them too
        if log is None:
            return Log._temporary(lambda path: simulation._replay(path, to_the_end=True))
        if Path(log).suffix not in (".p2log", ".npz"):
            raise ValueError(f"the log must be a .p2log or an .npz, and is {os.fspath(log)!r}")
        simulation._replay(log, to_the_end=True)
        return Log(log)
