"""Gymnasium environments: `phys2d:Scene-v0` takes any scene with `inputs` and a `task`."""

import ctypes
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from . import _library as c
from ._batch import Batch
from ._library import lib, pass_on_warnings
from ._simulation import Simulation

Observation = NDArray[np.float32]
SEED_BOUND = 2**63
MOST_TRIES = 1000  # of seeds, for one that the scene's `require` accepts
ALL_REJECTED = f"the scene's 'require' rejected {MOST_TRIES} seeds in a row"


def _describe(env: Any, world: int, render_mode: str | None) -> tuple[Any, Any]:
    """Sets the environment's rendering, and returns its spaces of observations and actions."""
    if render_mode not in (None, "rgb_array"):
        raise ValueError(f"the render mode is None or 'rgb_array', and not {render_mode!r}")
    env.render_mode = render_mode
    env.metadata = {**env.metadata, "render_fps": max(1, round(1 / lib.phys2d_dt(world)))}
    ranges = c.read(world, c.INPUT_RANGES).astype(np.float32)
    observed = c.read(world, c.TASK).size - 1
    if ranges.size == 0 or observed < 0:
        raise c.Error("an environment needs a scene with 'inputs' and a 'task'")
    largest = np.finfo(np.float32).max
    return (
        gymnasium.spaces.Box(-largest, largest, (observed,), np.float32),
        gymnasium.spaces.Box(ranges[0::2], ranges[1::2], dtype=np.float32),
    )


def _names_of(simulation: Simulation) -> tuple[list[str], list[str]]:
    return simulation.input_names, simulation._names(c.TASK)


class _Source:
    """A scene that an environment shares with its copies. Another process loads it again."""

    def __init__(self, *arguments: Any) -> None:
        self.arguments, self.scene = arguments, c.open_scene(*arguments)

    def start(self, seed: int) -> Simulation:
        given = ctypes.c_uint64(c.whole(seed, "the seed", bits=64))
        return Simulation._adopt(lib.phys2d_world_open(self.scene._handle, ctypes.byref(given)))

    def __deepcopy__(self, memo: object) -> "_Source":
        return self

    def __reduce__(self) -> Any:
        return _Source, self.arguments


class SceneEnv(gymnasium.Env):  # type: ignore[misc]
    """`reset(seed=k)` starts the world of `phys2d-run --seed k`. `simulation` is the episode."""

    metadata = {"render_modes": ["rgb_array"]}

    def __init__(
        self,
        scene: c.Scene,
        params: Mapping[str, Any] | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self._source = _Source(scene, params, options)
        self.simulation = self._source.start(0)
        self._names = _names_of(self.simulation)
        self._task = c.Buffer(len(self.simulation._names(c.TASK)))
        spaces = _describe(self, self.simulation._handle, render_mode)
        self.observation_space, self.action_space = spaces

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        if self.simulation._pointer:
            self.simulation._ask(pass_on_warnings)
        for _ in range(MOST_TRIES):
            seed = int(self.np_random.integers(SEED_BOUND)) if seed is None else seed
            simulation = self._source.start(seed)
            if _names_of(simulation) != self._names:
                raise c.Error(f"the seeds 0 and {seed} give the task different inputs or probes")
            if lib.phys2d_get_status(simulation._handle) != c.REJECTED:
                self.simulation = simulation
                return self.simulation._read(c.TASK)[:-1].astype(np.float32), {}
            seed = None
        raise c.Error(ALL_REJECTED)

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        simulation = self.simulation
        simulation.step(1, action)
        simulation._read_into(c.TASK, self._task)
        status, task = simulation._ask(lib.phys2d_get_status), self._task.array
        observation = task[:-1].astype(np.float32)
        if status == c.STOPPED:  # `stop` fires before the step; this frame was rewarded
            return observation, 0.0, True, False, {"stop_reason": simulation.stop_reason}
        return observation, float(task[-1]), False, status == c.FINISHED, {}

    def render(self) -> Any:
        return self.simulation.render() if self.render_mode else None

    def close(self) -> None:
        self.simulation.close()


class SceneVectorEnv(VectorEnv):  # type: ignore[misc]
    """A Batch. An episode that has ended is reset by the next step, which ignores its action."""

    metadata = {"render_modes": ["rgb_array"], "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int,
        scene: c.Scene,
        params: Mapping[str, Any] | None = None,
        render_mode: str | None = None,
        threads: int = 1,
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        options = {"frames": max_episode_steps, **options}
        self.batch = Batch(scene, num_envs, threads=threads, params=params, **options)
        self.num_envs = num_envs
        spaces = _describe(self, self.batch._world(0), render_mode)
        self.single_observation_space, self.single_action_space = spaces
        self.observation_space, self.action_space = (batch_space(x, num_envs) for x in spaces)

    def _restart(self, which: Any, seeds: Any) -> None:
        for _ in range(MOST_TRIES):
            self.batch.reset(which, seeds)
            which, seeds = self.batch.rejected, None
            if not which.any():
                return
        raise c.Error(ALL_REJECTED)

    def reset(
        self, *, seed: Any = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """World k gets `seed + k`, or the kth of a list. The option `reset_mask` chooses worlds."""
        if np.ndim(seed) == 0:
            super().reset(seed=seed)
            first = int(self.np_random.integers(SEED_BOUND)) if seed is None else seed
            seed = [first + k for k in range(self.num_envs)]
        which = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        self._restart(which, np.array(seed, object)[which])
        return self.batch._read(c.TASK)[:, :-1].astype(np.float32), {}

    def step(self, actions: Any) -> tuple[Observation, c.Floats, Any, Any, dict[str, Any]]:
        batch = self.batch
        ended = batch.done
        ended_count = np.count_nonzero(ended)
        if ended_count < self.num_envs:
            batch.step(actions)
        if ended_count > 0:
            self._restart(ended, None)
        statuses, task = batch._statuses, batch._read(c.TASK)
        stopped = statuses == c.STOPPED
        rewards = np.where(ended | stopped, 0.0, task[:, -1])
        return task[:, :-1].astype(np.float32), rewards, stopped, statuses == c.FINISHED, {}

    def render(self) -> Any:
        if not self.render_mode:
            return None
        return tuple(self.batch.copy(k).render() for k in range(self.num_envs))

    def close_extras(self, **options: Any) -> None:
        if hasattr(self, "batch"):  # Gymnasium also closes one that could not be made
            self.batch.close()
