EXTRA_DIST += bench/bench.py bench/figures.py bench/timing.py bench/peers bench/scenes
