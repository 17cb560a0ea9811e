EXTRA_DIST += bench/bench.py bench/live.py
