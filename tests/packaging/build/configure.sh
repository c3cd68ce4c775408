#!/bin/sh
# How configure finds, chooses and refuses CUDA toolkits. All of them here are fakes.
set -u
# shellcheck source=tests/support/tap.sh
. "${abs_top_srcdir:?}/tests/support/tap.sh"

if [ -f "$abs_top_srcdir/config.status" ]; then
    echo "1..0 # SKIP the source tree is itself configured"
    exit
fi

# toolkit NAME VERSION [HOST-COMPILER]
toolkit() {
    top=$scratch/$1
    mkdir -p "$top/bin" "$top/include" "$top/lib/stubs"
    cp "$abs_top_srcdir/tests/packaging/build/fake-nvcc" "$top/bin/nvcc"
    echo "$2" >"$top/version"
    echo "${3-g++}" >"$top/host"
    : >"$top/include/cuda.h"
    mkdir -p "$top/include/cub/block" && : >"$top/include/cub/block/block_scan.cuh"
    printf '#define CUDART_VERSION %d\nint cudaGetDeviceCount(int *);\n' \
        $((${2%.*} * 1000 + ${2#*.} * 10)) >"$top/include/cuda_runtime_api.h"
    echo 'int cudaGetDeviceCount(int *count) { return *count = 0; }' | $CC -xc -c - -o "$top/cudart.o"
    ar cr "$top/lib/libcudart_static.a" "$top/cudart.o"
    : >"$top/lib/stubs/libcudart_static.a"
}

# The machine's commands, less its nvcc, plus an older g++.
make_path() {
    mkdir "$scratch/path"
    echo "$PATH" | tr : '\n' | while read -r dir; do
        ln -s "$dir"/* "$scratch/path" 2>/dev/null
    done
    rm -f "$scratch/path/nvcc"
    ln -sf g++ "$scratch/path/g++-9"
}

# configure ARGUMENT...: with nothing of the machine's CUDA in sight. Its output goes to `said`.
configure() {
    cd "$(mktemp -d "$scratch/build.XXXXXX")" || return
    env -i PATH="${more_path:+$more_path:}$scratch/path" CUDA_PREFIXES= CONFIG_SHELL=/bin/sh \
        "$abs_top_srcdir/configure" --without-mpi --disable-dependency-tracking "$@" >said 2>&1
    status=$?
    tail -n 15 said
    return $status
}

says() {
    for pattern in "$@"; do
        grep -q -e "$pattern" said || return
    done
}

defines() {
    grep -x "#define $1" config.h
}

no_toolkit() {
    configure && says 'CPU only (no CUDA toolkit' && defines 'HAVE_CUDA 0'
}

without_cuda() {
    configure --without-cuda CUDA_HOME="$scratch/good" && says 'CPU only' && defines 'HAVE_CUDA 0'
}

# has_nvtx 0|1 ARGUMENT...: with its header on the include path.
has_nvtx() {
    expected=$1
    shift
    configure CPPFLAGS="-I$scratch/nvtx" "$@" && defines "HAVE_NVTX $expected"
}

refuses_nvtx() {
    ! configure --with-nvtx CPPFLAGS="-I$scratch/broken-nvtx" && says 'nvToolsExt.h> was not found'
}

# All but the libraries and programs, so it needs no build.
installed_files() {
    make -s DESTDIR="$PWD/root" install-data >&2 && find root -type f
}

with_cudpp() {
    configure --without-cuda && defines 'HAVE_CUDPP 1' && installed_files | grep /cudpp.h
}

# The manual is installed whole, as its pages link to each other.
without_cudpp() {
    configure --without-cuda --disable-cudpp && defines 'HAVE_CUDPP 0' && installed_files >files &&
        grep /parprim.h files && ! grep -v '/doc/cudpp\.md$' files | grep -i cudpp &&
        make -s --eval="names: ; @echo \$(lib_LTLIBRARIES) \$(check_PROGRAMS)" names >built &&
        grep libparprim built && ! grep cudpp built
}

by_cuda_home() {
    more_path=$scratch/future/bin
    configure CUDA_HOME="$scratch/good" && says 'toolkit: *12.4' && ! says 'CUDA .* is newer' &&
        defines 'HAVE_CUDA 1' && defines 'PP_CUDA_MACHINE_CODE "70 80 90"' && defines 'PP_CUDA_PTX "90"' &&
        grep '^CUDART_LIBS = .*/good/lib/libcudart_static.a' Makefile
}

newer_on_path() {
    more_path=$scratch/future/bin
    configure --with-cuda-arch=compute_90 && says 'CUDA 99.0 is newer than' &&
        defines 'PP_CUDA_MACHINE_CODE ""'
}

past_an_old_one() {
    more_path=$scratch/old/bin
    configure CUDA_PREFIXES="$scratch/absent $scratch/fussy" && says 'toolkit: *11.8' 'Host compiler: *g++-9'
}

native() {
    $CC -shared -fPIC "$abs_top_srcdir/tests/packaging/build/fake-driver.c" -o "$scratch/libcuda.so.1" &&
        configure --with-cuda="$scratch/good" --with-cuda-arch=native LD_LIBRARY_PATH="$scratch" &&
        defines 'PP_CUDA_MACHINE_CODE "86 90"'
}

# refuses PATTERN ARGUMENT...: fails with that reason, and names the ways out.
refuses() {
    reason=$1
    shift
    ! configure "$@" && says "$reason" 'Give --with-cuda=DIR.*--without-cuda'
}

# blames_only PATTERN ARGUMENT...: gives no advice to install what is there already.
blames_only() {
    refuses "$@" && ! says '  Install '
}

refuses_target() {
    ! configure --with-cuda="$scratch/good" --with-cuda-arch=120 && says 'choose from 70 75 80 86 90'
}

# refuses_flag VARIABLE FLAG
refuses_flag() {
    ! configure "$1=-g $2" && says "$2 would make float results wrong"
}

refuses_mpi() {
    ! configure --with-mpi="$scratch/absent" && says 'no usable MPI.*--without-mpi'
}

# In place of Python: whatever the wheel, it unpacks one header of each peer.
fake_pip() {
    cat >"$scratch/python" <<'END'
#!/bin/sh
while [ "$1" != --target ]; do shift; done
for header in cuda/cccl/headers/include/cub/version.cuh libraft/include/cuco/static_map.cuh \
    flashinfer/data/include/flashinfer/topk.cuh; do
    mkdir -p "$2/${header%/*}" && : >"$2/$header"
done
END
    chmod +x "$scratch/python"
}

# The second installation must need no Python.
# shellcheck disable=SC2086 # a list of options
with_peers() {
    install_peers=$abs_top_srcdir/build-aux/install-peers
    fake_pip && options=$(PYTHON=$scratch/python "$install_peers" "$scratch/peers") &&
        [ "$options" = "$(PYTHON=false "$install_peers" "$scratch/peers")" ] &&
        configure --with-cuda="$scratch/good" $options && says 'FlashInfer [0-9].*cuCollections' &&
        make -n V=1 bench >commands && grep -e '-o bench/.*\.cu$' commands >benchmark &&
        ! grep -v -e "-I$scratch/peers/" benchmark && grep -e '-o kernels/.*\.cu$' commands >library &&
        ! grep -F "$scratch/peers/" library
}

refuses_peer() {
    ! configure --with-cuda="$scratch/good" --with-cub="$scratch" && says 'has cub/version.cuh'
}

make_path
toolkit good 12.4
toolkit old 11.7
toolkit future 99.0
toolkit fussy 11.8 g++-9
toolkit hostless 12.4 none
toolkit partial 12.4
ar d "$scratch/partial/lib/libcudart_static.a" cudart.o
toolkit cubless 12.4
echo '#include <a/missing/part/of/CUB>' >"$scratch/cubless/include/cub/block/block_scan.cuh"
toolkit mixed 12.4
echo 12.6 >"$scratch/mixed/version"
toolkit foreign 12.4
# The header's e_machine becomes that of SPARC V9.
printf '\053\0' | dd of="$scratch/foreign/cudart.o" bs=1 seek=18 conv=notrunc 2>/dev/null
ar r "$scratch/foreign/lib/libcudart_static.a" "$scratch/foreign/cudart.o"
mkdir -p "$scratch/nvtx/nvtx3" "$scratch/broken-nvtx/nvtx3"
: >"$scratch/nvtx/nvtx3/nvToolsExt.h"
echo '#error This hides any that the machine has' >"$scratch/broken-nvtx/nvtx3/nvToolsExt.h"

check "no toolkit: the CPU alone" no_toolkit
check "--without-cuda ignores a toolkit" without_cuda
check "a CUDA build has NVTX" has_nvtx 1 --with-cuda="$scratch/good"
check "--without-nvtx leaves it out" has_nvtx 0 --with-cuda="$scratch/good" --without-nvtx
check "--without-cuda leaves it out" has_nvtx 0 --without-cuda
check "--with-nvtx needs its header" refuses_nvtx
check "the CUDPP layer is there by default" with_cudpp
check "--disable-cudpp leaves it out" without_cudpp
check "CUDA_HOME comes before PATH" by_cuda_home
check "an unknown newer toolkit on PATH builds, with a notice" newer_on_path
check "an old toolkit is passed over, and an accepted host compiler chosen" past_an_old_one
check "native asks the driver" native
check "--with-cuda needs a toolkit" refuses 'no usable CUDA toolkit' --with-cuda
check "a wrong directory" refuses 'absent/bin/nvcc is missing' --with-cuda="$scratch/absent"
check "too old" refuses 'CUDA 11.7, which is too old' --with-cuda="$scratch/old"
check "too old, and found unasked" refuses 'too old' CUDA_HOME="$scratch/old"
check "no host compiler" refuses 'CUDAHOSTCXX=' --with-cuda="$scratch/hostless"
check "nvcc's own words are given" refuses 'error: unsupported GNU' --with-cuda="$scratch/hostless"
check "CUDAHOSTCXX is obeyed" refuses 'Tried: g++\.' --with-cuda="$scratch/fussy" CUDAHOSTCXX=g++
check "no static runtime" refuses libcudart_static.a --with-cuda="$scratch/partial"
check "no CUB" refuses 'lacks CUB' --with-cuda="$scratch/cubless"
check "another version's headers" blames_only "another toolkit's headers" --with-cuda="$scratch/mixed"
check "another processor's runtime" blames_only 'runtime for Sparc' --with-cuda="$scratch/foreign"
check "an unknown GPU target" refuses_target
check "--with-mpi needs an MPI" refuses_mpi
check "installed peers reach all of the benchmark, and none of the library" with_peers
check "--with-cub needs its headers" refuses_peer
check "-Ofast is refused" refuses_flag CFLAGS -Ofast
check "so is fast math for the linker" refuses_flag LDFLAGS -ffast-math
check "and for nvcc" refuses_flag NVCCFLAGS --use_fast_math
done_testing
