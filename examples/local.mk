## The examples. They are built and tested, but not installed.
noinst_PROGRAMS += examples/scan examples/ngrams examples/cell-lists examples/hash-join \
	examples/voxels examples/bfs examples/pricing-summary

example_ldflags = $(AM_LDFLAGS) -no-install

examples_scan_SOURCES = examples/01-scan.c
examples_scan_LDFLAGS = $(example_ldflags)
examples_scan_LDADD = libparprim.la

examples_ngrams_SOURCES = examples/02-ngrams.c
examples_ngrams_LDFLAGS = $(example_ldflags)
examples_ngrams_LDADD = libparprim.la

examples_cell_lists_SOURCES = examples/03-cell-lists.c examples/example.h
examples_cell_lists_LDFLAGS = $(example_ldflags)
examples_cell_lists_LDADD = libparprim.la

examples_hash_join_SOURCES = examples/04-hash-join.c examples/example.h
examples_hash_join_LDFLAGS = $(example_ldflags)
examples_hash_join_LDADD = libparprim.la

examples_voxels_SOURCES = examples/05-voxels.c examples/example.h
examples_voxels_LDFLAGS = $(example_ldflags)
examples_voxels_LDADD = libparprim.la

examples_bfs_SOURCES = examples/06-bfs.c examples/edge-list.h examples/example.h
examples_bfs_LDFLAGS = $(example_ldflags)
examples_bfs_LDADD = libparprim.la

## `make installcheck` builds this one, as a user would.
EXTRA_DIST += examples/07-neighbours.cu

examples_pricing_summary_SOURCES = examples/08-pricing-summary.c examples/example.h
examples_pricing_summary_LDFLAGS = $(example_ldflags)
examples_pricing_summary_LDADD = libparprim.la

TESTS += examples/examples-test.sh
EXTRA_DIST += examples/examples-test.sh

## tests/packaging/interface/python.sh and fortran.sh run these.
EXTRA_DIST += examples/python/on_numpy.py examples/python/on_torch.py \
	examples/scan.f90
