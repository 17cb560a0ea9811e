EXTRA_DIST += examples/layers.c
