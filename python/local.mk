## The Python package. Only `make wheel` and `make check-python` build it, so `make` needs no Python.

PYTHON = python3

## A library with CUDA contains NVIDIA's runtime, whose licence must go with it.
toolkit_root = $(dir $(realpath $(NVCC)))..
CUDA_LICENCE = $(firstword $(wildcard $(addprefix $(toolkit_root)/, \
	EULA.txt LICENSE dist-info/nvidia_cuda_runtime-*/licenses/License.txt)))

python_package = python/MANIFEST.in python/pyproject.toml python/setup.py \
	python/src/parprim/py.typed $(call in_source,python/extension/*.[ch] \
	python/src/parprim/*.py python/src/parprim/*.pyi)

## Makes wheel/parprim-*.whl, with this build's library inside.
.PHONY: wheel
wheel: libparprim.la
	$(if $(CUDART_ARCHIVE),$(if $(wildcard $(CUDA_LICENCE)),, \
	    $(error The wheel must carry the toolkit's licence. Name that file in CUDA_LICENCE)))
	rm -rf wheel && $(MKDIR_P) wheel
	tar -c -C $(srcdir) $(python_package) | tar -x -C wheel && chmod -R u+w wheel
	$(STRIP) -o wheel/python/src/parprim/libparprim.so.1 .libs/libparprim.so.1
	cp $(srcdir)/COPYING wheel/python/src/parprim
	$(if $(CUDART_ARCHIVE),cp '$(CUDA_LICENCE)' wheel/python/src/parprim/LICENSE-NVIDIA)
	CPATH='$(abs_top_srcdir)/include' \
	    $(PYTHON) -m pip wheel --quiet --no-deps --no-build-isolation --wheel-dir wheel wheel/python
	rm -rf wheel/python

other_tests += tests/packaging/interface/python.sh

.PHONY: check-python
check-python: wheel
	+PYTHON='$(PYTHON)' $(call run_tests,tests/packaging/interface/python.sh)

.PHONY: clean-wheel
clean-wheel:
	rm -rf wheel
mostlyclean-local: clean-wheel

EXTRA_DIST += $(python_package) ruff.toml build-aux/ruff tests/packaging/installed/python.sh \
	$(call in_source,python/tests/*.py bench/python/*.py)
