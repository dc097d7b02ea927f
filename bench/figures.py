"""What the benchmarks measure, section by section, and the target of each figure."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from timing import Job, Stopwatch

BENCH = Path(__file__).resolve().parent
RIGID = ("pyramid", "islands", "net", "drum", "impact", "mixer", "ragdolls")
FAST = ("bin", "vehicles", "wall")
LIQUID = ("dam_break", "wave_tank")
TEN_TIMES = {"islands": "side=63", "net": "side=316", "dam_break": "scale=3.2"}
SWEEP_SEEDS = 1000
SMALL_SWEEPS = (
    ("cart_poles", "none"),
    ("walkers", "none"),
    ("puzzles", "none"),
    ("dataset", "npz"),
    ("dataset", "p2log"),
)
DAM_FRAMES, PYSPH_STEPS = 30, 3340  # half a second of each

Quantities = Callable[[Stopwatch], tuple[float, ...]]


@dataclass(frozen=True)
class Target:
    bound: float
    at_least: bool

    def met_by(self, value: float) -> bool:
        return value >= self.bound if self.at_least else value <= self.bound


def at_least(bound: float) -> Target:
    return Target(bound, True)


def at_most(bound: float) -> Target:
    return Target(bound, False)


@dataclass(frozen=True)
class Figure:
    """The ratio of two quantities, or one alone. All jobs of one scene are timed in turn."""

    title: str
    scene: str
    jobs: tuple[Job, ...]
    quantities: Quantities
    target: Target | None
    mean_target: Target | None = None  # for the geometric mean of all figures of this title


Figures = Iterator[Figure]


def quotient(top: Job, bottom: Job, key: str = "step_seconds") -> Quantities:
    return lambda watch: (watch.median(top, key), watch.median(bottom, key))


def single(job: Job, key: str, factor: float) -> Quantities:
    return lambda watch: (factor * watch.median(job, key),)


def millis(*jobs: Job) -> Quantities:
    return lambda watch: tuple(1e3 * watch.median(job) for job in jobs)


def scene_path(scene: str) -> str:
    return str(BENCH / "scenes" / f"{scene}.yaml")


class Sections:
    """Each public method is a section; its docstring is its line in --help."""

    def __init__(self, build: Path, scratch: Path, patience: float) -> None:
        self._build = build
        self._scratch = scratch
        self._patience = patience

    def _program(self, name: str, *words: str) -> tuple[str, ...]:
        return (str(self._build / f"phys2d-{name}"), *words)

    def _run(self, scene: str, *options: str, threads: int = 1, log: str = "") -> Job:
        """With 0 threads, the program chooses. `expect` lines are for the scene as it stands."""
        words = self._program("run", scene_path(scene), "--json", *options)
        words += ("-o", log) if log else ("--no-log",)
        words += ("-j", str(threads)) if threads else ()
        return Job(words, output=log, expectations_hold=not {"-n", "--solver"} & set(options))

    def _peer(self, name: str, scene: str, threads: int = 1) -> Job:
        driver = str(self._build / "peers" / name)
        return Job((driver, "-j", str(threads), "-t", str(self._patience), scene_path(scene)))

    def _race(self, title: str, scene: str, slow: Job, fast: Job, least: float | None) -> Figure:
        target = None if least is None else at_least(least)
        return Figure(title, scene, (slow, fast), quotient(slow, fast), target)

    def _box2d3(self, kind: str, scenes: Sequence[str], mean: float, least: float) -> Figures:
        for threads in 1, 2:
            for scene in scenes:
                title = f"Box2D 3 / phys2d, {kind}, seconds on {threads} thread(s)"
                peer, ours = self._peer("box2d3", scene, threads), self._run(scene, threads=threads)
                figure = self._race(title, scene, peer, ours, least)
                yield replace(figure, mean_target=at_least(mean))

    def rigid(self) -> Figures:
        """stacks, piles and nets against Box2D 3, on one thread and on two"""
        return self._box2d3("piles and nets", RIGID, mean=4.5, least=3)

    def fast(self) -> Figures:
        """a bin, vehicles and a wall, where all moves fast, against Box2D 3"""
        return self._box2d3("fast motion", FAST, mean=3.5, least=2.5)

    def classic(self) -> Figures:
        """--solver classic against Box2D 2.4, where that finishes"""
        for scene in RIGID:
            title = "Box2D 2.4 / phys2d --solver classic, seconds on 1 thread"
            ours = self._run(scene, "--solver", "classic")
            figure = self._race(title, scene, self._peer("box2d2", scene), ours, None)
            yield replace(figure, mean_target=at_least(4))

    def precise(self) -> Figures:
        """the precise solver against MuJoCo's RK4, with many mechanisms, and in a heap"""
        for rods, tolerance in (1, "1e-8"), (2, "1e-9"):
            peer = Job((str(self._build / "peers/mujoco"), str(rods)))
            ours = self._run("pendulum", "--set", f"rods={rods}", "--tolerance", tolerance)
            title = "MuJoCo's RK4 / precise, ms to stay within 1e-7 m at ten moments"
            yield Figure(title, f"pendulum{rods}", (peer, ours), millis(peer, ours), at_least(3))
        for rods in 1, 2:
            peer = Job((str(self._build / "peers/mujoco"), str(rods)))
            options = "--set", f"rods={rods}", "--set", f"frames_between={60 // rods}"
            ours = self._run("pendulum", *options, "--tolerance", "1e-8")
            title = "The same, but with 60 frames a second"
            yield Figure(title, f"pendulum{rods}", (peer, ours), millis(peer, ours), None)
        jobs = self._run("cranks"), self._run("cranks", "--set", "n=1")
        yield Figure("100 mechanisms / one, seconds", "cranks", jobs, quotient(*jobs), at_most(120))
        heap = replace(self._run("heap", "--solver", "precise"), expectations_hold=True)
        jobs = heap, self._run("heap")
        title = "precise / soft, seconds until 1,000 discs and boxes have settled"
        yield Figure(title, "heap", jobs, quotient(*jobs), at_most(100))
        for case in sorted((BENCH.parent / "tests/cases/precise").glob("*.yaml")):
            job = Job(self._program("run", str(case), "--json", "--no-log"))
            most = at_most(20 if case.stem == "gas" else 2)
            seconds = single(job, "wall_seconds", 1)
            yield Figure("The cases with known answers, seconds", case.stem, (job,), seconds, most)

    def tiny(self) -> Figures:
        """a world of twelve balls against Chipmunk"""
        peer, ours = self._peer("chipmunk", "billiards"), self._run("billiards", threads=0)
        title = "Chipmunk / phys2d with default threads, seconds"
        yield self._race(title, "billiards", peer, ours, 1.5)

    def particles(self) -> Figures:
        """against LiquidFun, on one thread and on two"""
        for threads, least, mean in (1, 3.5, at_least(4)), (2, 5, None):
            for scene in LIQUID:
                title = f"LiquidFun / phys2d on {threads} thread(s), seconds"
                ours = self._run(scene, threads=threads)
                figure = self._race(title, scene, self._peer("liquidfun", scene), ours, least)
                yield replace(figure, mean_target=mean)

    def materials(self) -> Figures:
        """continuum water against PySPH, and its cost in threads, size and memory"""

        def dam(spacing: float = 0.0125, frames: int = DAM_FRAMES, threads: int = 1) -> Job:
            options = "--set", f"s={spacing}", "-n", str(frames)
            return self._run("dam_front", *options, threads=threads)

        def costs(*jobs: Job) -> Quantities:
            return lambda watch: tuple(
                1e9 * watch.median(job) / watch.median(job, "particle_updates") for job in jobs
            )

        ours, two, large = dam(), dam(threads=2), dam(0.0125 / 10**0.5, DAM_FRAMES // 3)
        small = dam(frames=DAM_FRAMES // 3)
        million = replace(dam(0.0007, 1), once=True)
        million = replace(million, words=(*million.words, "--dt", "0.0001"))
        peer = Job(("/usr/bin/python3", str(BENCH / "peers/pysph_dam.py"), str(PYSPH_STEPS)))

        def steps(watch: Stopwatch) -> tuple[float, ...]:
            count = watch.median(ours, "particle_updates") / watch.median(ours, "particles")
            return 1e3 * DAM_FRAMES / 60 / count, 1e3 * watch.median(peer, "step")

        def size(watch: Stopwatch) -> tuple[float, ...]:
            return (1024 * watch.median(million, "peak_kib") / watch.median(million, "particles"),)

        for title, jobs, quantities, target in (
            ("PySPH / phys2d, ns a particle update", (peer, ours), costs(peer, ours), at_least(12)),
            ("phys2d / PySPH, ms in a step", (peer, ours), steps, at_least(1)),
            ("1 thread / 2 threads, seconds", (ours, two), quotient(ours, two), at_least(1.7)),
            ("Ten times the particles, ns each", (large, small), costs(large, small), at_most(1.2)),
            ("Peak memory with a million particles, bytes each", (million,), size, at_most(400)),
        ):
            yield Figure(title, "dam_front", jobs, quantities, target)

    def python(self) -> Figures:
        """from Python: a cart-pole against pymunk, in a batch and copied, and a walker"""

        def timed(what: str, python: str = "/usr/bin/python3") -> Job:
            return Job((python, str(BENCH / "from_python.py"), str(self._build), what))

        def microseconds(*jobs: Job) -> Quantities:
            return lambda watch: tuple(1e6 * watch.median(job) for job in jobs)

        def speeds(sweep: Job, batch: Job) -> Quantities:
            return lambda watch: (watch.median(sweep, "processor_seconds"), watch.median(batch))

        scene = str(BENCH.parent / "python/phys2d/scenes/cart_pole.yaml")
        options = "--seeds", "256", "--set", "lean=0", "--format", "none", "-j", "1"
        sweep = Job(self._program("sweep", scene, "-o", "poles", *options), output="poles")
        peer = os.environ.get("PYMUNK_PYTHON", "")
        batch, strides = (sweep, timed("batch")), (sweep, timed("strides"))
        race = timed("pymunk_step", peer), timed("step", peer)
        loop = timed("pymunk_control", peer), timed("control", peer)
        copying = timed("copy"), timed("step")
        for title, jobs, quantities, target in (
            ("pymunk / phys2d, microseconds a step", race, microseconds(*race), at_least(1)),
            ("The same, observed and balanced", loop, microseconds(*loop), None),
            ("phys2d-sweep / a batch of 256, seconds", batch, speeds(*batch), at_least(0.8)),
            ("The same, ten frames at each call", strides, speeds(*strides), None),
            ("A copy / a step, microseconds", copying, microseconds(*copying), at_most(10)),
        ):
            yield Figure(title, "cart_pole", jobs, quantities, target)
        gymnasium = os.environ.get("GYMNASIUM_PYTHON", "")
        walkers = timed("bipedal_walker", gymnasium), timed("walker", gymnasium)
        title = "BipedalWalker-v3 / our walker, through make_vec, microseconds a step"
        yield Figure(title, "walker", walkers, microseconds(*walkers), at_least(25))
        classic = walkers[0], timed("classic_walker", gymnasium)
        yield Figure("The same on solver: classic", "walker", classic, microseconds(*classic), None)

    def threads(self) -> Figures:
        """the default thread count against one thread"""
        for scene in (*RIGID, *LIQUID, "hub", "billiards"):
            one, default = self._run(scene), self._run(scene, threads=0)
            # Where the default is one thread too, the two differ by noise alone.
            yield self._race("1 thread / default threads, seconds", scene, one, default, 0.97)

    def serial(self) -> Figures:
        """the share of a step that more threads cannot help"""
        for scene in (*RIGID, *LIQUID, "hub"):
            job = self._run(scene, "--profile")
            title = "Serial share of the time on 1 thread, %"
            yield Figure(title, scene, (job,), single(job, "serial_share", 100), at_most(10))

    def scale(self) -> Figures:
        """the cost of a body or particle at ten times the size"""
        for scene, setting in TEN_TIMES.items():
            large = replace(self._run(scene, "--set", setting), expectations_hold=False)
            jobs = large, self._run(scene)

            def costs(watch: Stopwatch, jobs: tuple[Job, ...] = jobs) -> tuple[float, ...]:
                return tuple(nanoseconds_each(watch, job) for job in jobs)

            title = "Ten times the size / as given, ns per body or particle and step"
            yield Figure(title, scene, jobs, costs, at_most(1.4))

    def memory(self) -> Figures:
        """a million boxes"""
        job = replace(self._run("islands", "--set", "side=135", "-n", "10", threads=0), once=True)
        peak = single(job, "peak_kib", 1024 / 1e9)
        yield Figure("Peak memory with 1,002,375 boxes, GB", "islands", (job,), peak, at_most(1.2))

    def sleeping(self) -> Figures:
        """what 100,000 sleeping bodies add to a step, with hashing and logging"""
        jobs = tuple(
            self._run("sleepers", "--set", f"shelves={shelves}", *frames, log="sleepers.p2log")
            for shelves in (100, 0)
            for frames in ((), ("-n", "1"))
        )

        def later_steps(watch: Stopwatch) -> tuple[float, ...]:
            seconds = [watch.median(job) for job in jobs]
            return seconds[0] - seconds[1], seconds[2] - seconds[3]

        title = "With 100,000 sleepers / without, seconds after the first step"
        yield Figure(title, "sleepers", jobs, later_steps, at_most(1.1))

    def log(self) -> Figures:
        """the log's cost in time, and the size of its bodies table"""
        logged = self._run("drum", threads=0, log="drum.p2log")
        unlogged = self._run("drum", threads=0)
        for kind, timed, target in (
            ("a new file", logged, at_most(1.3)),
            ("over an earlier one", replace(logged, replaces=True, after=(logged,)), at_most(1.3)),
        ):
            title = f"Default log, {kind} / --no-log, seconds of the whole run"
            jobs = timed, unlogged
            yield Figure(title, "drum", jobs, quotient(*jobs, "wall_seconds"), target)
        for name, key, most in ("exact", "", 60), ("0.0001", ", precision: 0.0001", 30):
            scene = self._scratch / f"drum-{name}.yaml"
            section = f"{{tables: [bodies]{key}}}"
            scene.write_text(f"{Path(scene_path('drum')).read_text()}\nlog: {section}\n")
            words = self._program("run", str(scene), "--json", "-o", "bodies.p2log")
            job = Job(words, output="bodies.p2log", once=True)

            def share(watch: Stopwatch, job: Job = job) -> tuple[float, ...]:
                rows = watch.median(job, "bodies") * (watch.median(job, "frames") + 1)
                return (100 * watch.median(job, "output_bytes") / (rows * 6 * 4),)

            title = f"A log of the bodies table, precision {name}, % of its float32 size"
            yield Figure(title, "drum", (job,), share, at_most(most))

    def csv(self) -> Figures:
        """phys2d-dump, decoding included, against printf("%.9g") alone"""
        logged = self._run("drum", threads=0, log="drum.p2log")
        dump = self._program("dump", "drum.p2log")
        saved = Job((*dump, "-o", "drum.csv"), once=True)
        ours = Job(dump, discards=True, processors=1, after=(logged,))
        yardstick = str(self._build / "peers/printf_csv")
        printf = Job((yardstick,), stdin="drum.csv", after=(logged, saved))

        def seconds(watch: Stopwatch) -> tuple[float, ...]:
            return watch.median(printf, "print_seconds"), watch.median(ours, "wall_seconds")

        yield Figure("printf / phys2d-dump, seconds", "drum", (printf, ours), seconds, at_least(5))

    def masks(self) -> Figures:
        """64 by 64 masks of a sweep against a NumPy script, which must draw the same"""
        words = self._program("sweep", scene_path("dataset"), "--seeds", "100", "-o", "logs")
        logs = Job(words, "logs", once=True)
        states = Job(self._program("dump", "logs", "--format", "npy", "-o", "states"), once=True)
        words = self._program("render", "logs", "--layers", "instance", "--size", "64x64")
        words += ("--region", "0,0,10,10", "--format", "npy", "-o", "masks")
        ours = Job(words, "masks", processors=1, after=(logs,))
        script = "/usr/bin/python3", str(BENCH / "peers/numpy_masks.py"), "states", "masks"
        numpy = Job(script, "numpy_masks.npy", processors=1, after=(logs, states, ours))
        title = "NumPy / phys2d-render, seconds for 30,100 masks on 1 core"
        seconds = quotient(numpy, ours, "wall_seconds")
        yield Figure(title, "dataset", (numpy, ours), seconds, at_least(5))

    def sweep(self) -> Figures:
        """a data set as .npz against a pymunk script, and on two cores against one"""
        words = self._program("sweep", scene_path("dataset"), "-o", "runs", "--format", "npz")
        one, two = (
            Job((*words, "--seeds", str(SWEEP_SEEDS), "-j", str(cores)), "runs", processors=cores)
            for cores in (1, 2)
        )
        script = os.environ.get("PYMUNK_PYTHON", ""), str(BENCH / "peers/pymunk_sweep.py")
        pymunk = Job((*script, "runs", str(SWEEP_SEEDS)), "runs", processors=1)
        for title, jobs, least in (
            (f"pymunk / phys2d-sweep, seconds for {SWEEP_SEEDS} runs on 1 core", (pymunk, one), 6),
            ("phys2d-sweep on 1 core / on 2, seconds", (one, two), 1.8),
        ):
            yield Figure(title, "dataset", jobs, quotient(*jobs, "wall_seconds"), at_least(least))

    def small(self) -> Figures:
        """sweeps of small worlds on one core, against phys2d 1.0"""
        title = f"phys2d 1.0 / phys2d, seconds for a sweep of {SWEEP_SEEDS} runs on 1 core"
        for scene, output in SMALL_SWEEPS:
            name = scene if output == "none" else f"{scene}.{output}"
            jobs = self._sweeps_of_both(scene, output)
            seconds = quotient(*jobs, "wall_seconds")
            yield Figure(title, name, jobs, seconds, at_least(2), mean_target=at_least(3))
        jobs = self._sweeps_of_both("rough_walkers", "none")
        title = "The same for walkers that all move differently"
        yield Figure(title, "rough_walkers", jobs, quotient(*jobs, "wall_seconds"), None)

    def _sweeps_of_both(self, scene: str, output: str) -> tuple[Job, Job]:
        options = "-o", "runs", "--format", output, "--seeds", str(SWEEP_SEEDS), "-j", "1"
        earlier, ours = (
            Job((f"{folder}/phys2d-sweep", scene_path(scene), *options), "runs", processors=1)
            for folder in (os.environ.get("PHYS2D_1_0", os.devnull), self._build)
        )
        return replace(earlier, expectations_hold=False), ours


def nanoseconds_each(watch: Stopwatch, job: Job) -> float:
    count = watch.median(job, "bodies") + watch.median(job, "particles")
    return 1e9 * watch.median(job) / (count * watch.median(job, "frames"))
