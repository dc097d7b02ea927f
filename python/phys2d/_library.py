"""The C library, phys2d(3). ctypes releases the GIL for each call."""

import ctypes
import json
import math
import operator
import os
import sys
import threading
import time
import warnings
from collections.abc import Callable, Mapping
from ctypes import POINTER, c_char_p, c_double, c_int, c_int64, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

RUNNING, STOPPED, FINISHED, FAILED, REJECTED = range(5)
BODIES, PARTICLES, PROBES, PARAMS, INPUTS, INPUT_RANGES, TASK = range(7)
BODY_WIDTH, PARTICLE_WIDTH = 6, 4
SLICE_SECONDS = 0.1  # a long step is cut into calls this long, so that Python can see a Ctrl-C

Floats = NDArray[np.float64]
FilePath = str | os.PathLike[str]
Scene = FilePath | Mapping[str, Any]
Self = TypeVar("Self", bound="Handle")

SIGNATURES: dict[str, tuple[Any, ...]] = {
    "version": (c_char_p,),
    "error": (c_char_p,),
    "close": (None, c_void_p),
    "scene_open": (c_void_p, c_char_p, c_char_p, POINTER(c_char_p)),
    "world_open": (c_void_p, c_void_p, c_void_p),
    "step": (c_int, c_void_p, c_int64, c_void_p, c_size_t),
    "do": (c_int, c_void_p, c_char_p),
    "get_status": (c_int, c_void_p),
    "stop_reason": (c_char_p, c_void_p),
    "warnings": (c_char_p, c_void_p),
    "dt": (c_double, c_void_p),
    "frame": (c_int64, c_void_p),
    "hash": (c_int, c_void_p, POINTER(c_uint64)),
    "read": (c_int64, c_void_p, c_int, c_void_p, c_size_t),
    "names": (POINTER(c_char_p), c_void_p, c_int),
    "copy": (c_void_p, c_void_p),
    "save": (c_void_p, c_void_p, POINTER(c_size_t)),
    "restore": (c_void_p, c_char_p, c_size_t),
    "replay": (c_void_p, c_void_p, c_char_p, c_int),
    "finish": (c_int, c_void_p),
    "draw": (c_int, c_void_p, c_void_p, c_int, c_int),
    "batch_open": (c_void_p, c_void_p, c_size_t, c_uint64, c_int),
    "batch_step": (c_int, c_void_p, c_int64, c_void_p, c_size_t),
    "batch_reset": (c_int, c_void_p, c_size_t, c_uint64),
    "batch_read": (c_int64, c_void_p, c_int, c_void_p, c_size_t),
    "batch_state": (c_int, c_void_p, c_void_p, c_void_p, c_void_p, c_size_t),
    "batch_world": (c_void_p, c_void_p, c_size_t),
    "log_open": (c_void_p, c_char_p),
    "log_export": (c_int, c_void_p, c_char_p, POINTER(c_char_p)),
    "sweep_open": (c_void_p, c_char_p),
}


def _load() -> ctypes.CDLL:
    """The library that the package was installed with, unless PHYS2D_LIBRARY names another."""
    path = os.environ.get("PHYS2D_LIBRARY") or Path(__file__).with_name("libphys2d.so")
    library = ctypes.CDLL(str(path))
    for name, (result, *arguments) in SIGNATURES.items():
        function = getattr(library, f"phys2d_{name}")
        function.restype, function.argtypes = result, arguments
    return library


lib = _load()
# Converting arguments by their declared types takes longer than the call. These two are given
# ctypes' own objects, or an int for a C int.
quick_step, quick_read = lib["phys2d_step"], lib["phys2d_read"]
quick_read.restype = c_int64


class Error(Exception):
    """What the library refused, or a run's failure, in the words of the programs."""


class SceneWarning(UserWarning):
    """A warning about a scene, a doubt about its result, or a log that is cut short."""


def decode(text: bytes) -> str:
    return text.decode(errors="replace")


def last_error() -> Error:
    return Error(decode(lib.phys2d_error()))


def pass_on_warnings(pointer: int) -> None:
    """Each is shown as coming from the line that called the package."""
    if text := lib.phys2d_warnings(pointer):
        level, frame = 1, sys._getframe()
        while frame.f_back and frame.f_globals.get("__package__") == __package__:
            level, frame = level + 1, frame.f_back
        warnings.warn(decode(text).rstrip(), SceneWarning, stacklevel=level)


def checked(result: int) -> int:
    if result < 0:
        raise last_error()
    return result


def opened(pointer: int | None) -> int:
    if not pointer:
        raise last_error()
    return pointer


def c_text(text: FilePath) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise ValueError(f"{text!r} has a null character")
    return encoded


def whole(value: int, name: str, least: int = 0, bits: int = 63) -> int:
    """ctypes would wrap a number that is out of range."""
    number = operator.index(value)
    if not least <= number < 1 << bits:
        raise ValueError(f"{name} must be from {least} to 2**{bits} - 1, and is {number}")
    return number


def numbers(values: Any, shape: tuple[int, ...], name: str) -> Floats:
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, not the type {array.dtype}")
    if array.shape != shape:
        raise ValueError(f"{name} must have the shape {shape}, not {array.shape}")
    return np.ascontiguousarray(array, np.float64)


def _plain(value: Any) -> Any:
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_plain(item) for item in value]
    if isinstance(value, float) and math.isnan(value):
        raise ValueError("a scene or an action cannot have a NaN")
    return str(value) if isinstance(value, float) and math.isinf(value) else value


def scene_text(value: Any) -> bytes:
    return json.dumps(_plain(value), ensure_ascii=False, default=os.fspath).encode()


def read(pointer: int, which: int) -> Floats:
    values = np.empty(checked(lib.phys2d_read(pointer, which, None, 0)))
    checked(lib.phys2d_read(pointer, which, values.ctypes.data, values.size))
    return values


def names(pointer: int, which: int) -> list[str]:
    array = lib.phys2d_names(pointer, which)
    if not array:
        raise last_error()
    found: list[str] = []
    while (name := array[len(found)]) is not None:
        found.append(decode(name))
    return found


class Buffer:
    """Doubles that the library and NumPy share, for calls that are made at every step."""

    def __init__(self, count: int) -> None:
        self.items = (c_double * count)()
        self.count = c_size_t(count)
        self.array: Floats = np.frombuffer(memoryview(self.items))

    def __reduce__(self) -> Any:
        return Buffer, (len(self.items),)


NO_NUMBERS = Buffer(0)


class Handle:
    """Owns one of the library's handles. Its lock keeps other threads out during a call."""

    _pointer: int | None = None
    _slice = 1  # the frames that take about SLICE_SECONDS

    def __init__(self, pointer: int | None) -> None:
        self._pointer = opened(pointer)
        self._address = c_void_p(pointer)
        self._lock = threading.RLock()

    @property
    def _handle(self) -> int:
        if self._pointer is None:
            raise Error(f"the {type(self).__name__.lower()} is closed")
        return self._pointer

    def _in_slices(self, frames: int, step: Callable[[int], bool]) -> None:
        """Calls step(count) until it has had all the frames, or returns False."""
        while True:
            count, start = min(self._slice, frames), time.monotonic()
            goes_on = step(count)
            if time.monotonic() - start >= SLICE_SECONDS:
                self._slice = max(1, count // 2)
            elif goes_on:
                self._slice = max(self._slice, 2 * count)
            frames -= count
            if not goes_on or frames == 0:
                return

    def close(self) -> None:
        with self._lock:
            pointer, self._pointer, self._address = self._pointer, None, c_void_p()
            lib.phys2d_close(pointer)

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def __del__(self, close: Any = lib.phys2d_close) -> None:
        pointer, self._pointer = self._pointer, None
        close(pointer)

    def __reduce__(self) -> Any:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled")


def c_options(options: Mapping[str, Any]) -> Any:
    """As NAME=VALUE, with `-` for `_`. A list or a mapping gives one for each of its items."""
    words = []
    for name, value in options.items():
        name = name.replace("_", "-")
        if isinstance(value, Mapping):
            words += [f"{name}={key}={_plain(item)}" for key, item in value.items()]
        elif isinstance(value, (list, tuple)):
            words += [f"{name}={item}" for item in value]
        elif value is not None:
            words.append(f"{name}={_plain(value)}")
    return (c_char_p * (len(words) + 1))(*map(c_text, words))


def open_scene(scene: Scene, params: Mapping[str, Any] | None, options: dict[str, Any]) -> Handle:
    """The options are phys2d-run's. That of `data` is a mapping."""
    words = c_options({"set": params, **options})
    if isinstance(scene, Mapping):
        pointer = lib.phys2d_scene_open(b"scene.json", scene_text(scene), words)
    elif isinstance(scene, str) and "\n" in scene:
        pointer = lib.phys2d_scene_open(b"scene.yaml", c_text(scene), words)
    else:
        pointer = lib.phys2d_scene_open(c_text(scene), None, words)
    for name, value in options.items():
        if not pointer and f"unknown option '--{name.replace('_', '-')}'" in str(last_error()):
            raise Error(f"unknown option {name!r}; for a param, give params={ {name: value} }")
    return Handle(pointer)
