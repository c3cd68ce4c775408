dnl Finding a CUDA toolkit, a host compiler that it accepts, and the GPU targets.

m4_define([PP_CUDA_OLDEST], [11.8])
m4_define([PP_CUDA_NEWEST], [13.5])

dnl PP_CUDA: sets pp_cuda (yes or no) and pp_cuda_remark for the summary, and all that the makefiles
dnl and config.h say about CUDA.
AC_DEFUN([PP_CUDA], [
AC_ARG_WITH([cuda],
    [AS_HELP_STRING([--with-cuda@<:@=DIR@:>@],
        [require the CUDA back end, from the toolkit in DIR; --without-cuda builds the CPU
         back end alone @<:@default: CUDA if a toolkit is installed@:>@])],
    [], [with_cuda=auto])
AC_ARG_WITH([cuda-arch],
    [AS_HELP_STRING([--with-cuda-arch=LIST],
        [GPU targets, such as 80,90 or sm_90; native for this machine's GPUs; compute_90 for
         PTX alone @<:@default: all, every family that the toolkit knows@:>@])],
    [], [with_cuda_arch=all])
AC_ARG_ENABLE([draft-kernels],
    [AS_HELP_STRING([--enable-draft-kernels],
        [compile the kernels quickly, to one module of unoptimised PTX, whatever --with-cuda-arch
         says; for builds that no GPU will run])],
    [], [enable_draft_kernels=no])
AS_IF([test "$enable_draft_kernels" = yes], [with_cuda_arch=compute_90])
AM_CONDITIONAL([DRAFT_KERNELS], [test "$enable_draft_kernels" = yes])
AC_ARG_VAR([NVCC], [CUDA compiler])
AC_ARG_VAR([NVCC_LAUNCHER], [command that runs nvcc for make, such as a compiler cache])
AC_ARG_VAR([NVCCFLAGS], [further flags for nvcc])
AC_ARG_VAR([CUDAHOSTCXX], [C++ compiler for nvcc to use @<:@default: the first that it accepts@:>@])
AC_ARG_VAR([CUDA_PREFIXES], [where to look for a toolkit after CUDA_HOME and PATH])

pp_cuda=no
AS_IF([test "$with_cuda" = no], [pp_cuda_remark="--without-cuda was given"], [_PP_CUDA_SEARCH])
AS_IF([test $pp_cuda = yes], [
    _PP_CUDA_TARGETS
    AS_CASE([`"$NVCC" --help 2>&1`], [*--Ofast-compile*], [NVCC_DRAFT_FLAG=--Ofast-compile=max],
            [NVCC_DRAFT_FLAG=-Xcicc=-O0])
    AS_CASE([`"$NVCC" --help 2>&1`], [*--jump-table-density*],
            [NVCC_JUMP_TABLE_FLAG=--jump-table-density=50])
    CUDA_SYSTEM_LIBS="-lstdc++ -lrt -ldl -lpthread"
    CUDART_LIBS="$CUDART_ARCHIVE $CUDA_SYSTEM_LIBS"
    HAVE_CUDA=1
], [HAVE_CUDA=0])

AM_CONDITIONAL([HAVE_CUDA], [test $pp_cuda = yes])
m4_foreach_w([pp_name], [HAVE_CUDA CUDA_VERSION CUDA_CPPFLAGS CUDA_HOST_FLAGS CUDART_ARCHIVE CUDART_LIBS
                         CUDA_SYSTEM_LIBS CUDA_MACHINE_CODE CUDA_PTX NVCC_DRAFT_FLAG NVCC_JUMP_TABLE_FLAG],
             [AC_SUBST(pp_name)])
AC_DEFINE_UNQUOTED([HAVE_CUDA], [$HAVE_CUDA], [1 if the CUDA back end is built, else 0.])
AC_DEFINE_UNQUOTED([PP_CUDA_TOOLKIT], ["$CUDA_VERSION"], [The toolkit's version, such as "12.4".])
AC_DEFINE_UNQUOTED([PP_CUDA_MACHINE_CODE], ["$CUDA_MACHINE_CODE"],
                   [The targets with machine code, ascending, such as "75 80 90". May be empty.])
AC_DEFINE_UNQUOTED([PP_CUDA_PTX], ["$CUDA_PTX"], [The one target with PTX, such as "90".])
])

dnl Takes the first usable toolkit. Finding only unusable ones is an error even by default: whoever
dnl installed a toolkit would not expect a library that ignores the GPU.
AC_DEFUN([_PP_CUDA_SEARCH], [
AS_CASE([$with_cuda], [yes | auto], [pp_candidates=$NVCC], [pp_candidates=$with_cuda/bin/nvcc])
AS_CASE([$pp_candidates],
        [""], [_PP_CUDA_CANDIDATES],
        [*" "*], [AC_MSG_ERROR([make cannot use '$pp_candidates': name the toolkit by a path without spaces])])
pp_faults=
for pp_nvcc in $pp_candidates; do
    AC_MSG_CHECKING([whether $pp_nvcc is usable])
    pp_fault=
    _PP_CUDA_VERSION
    AS_IF([test -z "$pp_fault"], [_PP_CUDA_HOST_COMPILER])
    AS_IF([test -z "$pp_fault"], [_PP_CUDA_PATHS])
    AS_IF([test -z "$pp_fault"], [_PP_CUDA_CUB])
    AS_IF([test -z "$pp_fault"], [pp_cuda=yes; break])
    AC_MSG_RESULT([no])
    pp_faults="$pp_faults$as_nl  $pp_nvcc $pp_fault"
done

AS_IF([test $pp_cuda = yes], [
    AC_MSG_RESULT([yes, CUDA $CUDA_VERSION with $pp_host])
    NVCC=`command -v "$pp_nvcc"`
    CUDAHOSTCXX=$pp_host
    AS_VERSION_COMPARE([$CUDA_VERSION], [PP_CUDA_NEWEST], [], [], [
        pp_cuda_remark=" (newer than any tested)"
        AC_MSG_NOTICE([CUDA $CUDA_VERSION is newer than PP_CUDA_NEWEST, the newest tested: run 'make check' on a GPU])])
], [test -n "$pp_faults" || test "$with_cuda" != auto], [
    AC_MSG_ERROR([no usable CUDA toolkit was found.$pp_faults
Give --with-cuda=DIR, where DIR/bin/nvcc is from CUDA PP_CUDA_OLDEST or newer, or --without-cuda for the CPU back end alone.])
], [
    pp_cuda_remark="no CUDA toolkit was found; name one with --with-cuda=DIR"
    AC_MSG_NOTICE([no CUDA toolkit was found: building the CPU back end alone])
])
])

dnl Sets pp_candidates to each installed nvcc, in order of preference.
AC_DEFUN([_PP_CUDA_CANDIDATES], [
pp_prefixes=${CUDA_PREFIXES-/usr/local/cuda /opt/cuda `ls -dvr /usr/local/cuda-* /opt/cuda-* 2>/dev/null`}
pp_on_path=`command -v nvcc`
pp_candidates=
for pp_path in $CUDA_HOME $CUDA_PATH $pp_on_path $pp_prefixes; do
    test -d "$pp_path" && pp_path=$pp_path/bin/nvcc
    AS_CASE(["$pp_candidates "], [*" $pp_path "*], [continue])
    test -x "$pp_path" && pp_candidates="$pp_candidates $pp_path"
done
])

dnl Each step of the search examines $pp_nvcc, and sets pp_fault to what is wrong with it, if anything.

AC_DEFUN([_PP_CUDA_VERSION], [
CUDA_VERSION=`"$pp_nvcc" --version 2>&AS_MESSAGE_LOG_FD | sed -n ['s/.*release \([0-9]*\.[0-9]*\).*/\1/p']`
AS_IF([test -z "$CUDA_VERSION"], [pp_fault="is missing or does not run."],
      [AS_VERSION_COMPARE([$CUDA_VERSION], [PP_CUDA_OLDEST],
                          [pp_fault="is from CUDA $CUDA_VERSION, which is too old."])])
])

dnl The probe includes the C++ library, as nvcc can accept a compiler yet fail on its headers.
AC_DEFUN([_PP_CUDA_HOST_COMPILER], [
cat >conftest.cu <<END
_PP_CUDA_OWN_HEADERS
#include <functional>
#include <tuple>
__global__ void probe(int *out) { *out = 1; }
END
pp_hosts=${CUDAHOSTCXX:-"$CXX g++ `seq -f g++-%g 20 -1 7` clang++ `seq -f clang++-%g 25 -1 7`"}
pp_tried=
pp_host=
: >conftest.said
for pp_cxx in $pp_hosts; do
    AS_CASE([" $pp_tried "], [*" $pp_cxx "*], [continue])
dnl This also drops the options and launchers that CXX may hold: nvcc takes one program.
    "$pp_cxx" -E -x c++ /dev/null >/dev/null 2>&1 || continue
    pp_tried="$pp_tried $pp_cxx"
    AS_IF([_PP_CUDA_TRY([$pp_cxx])], [pp_host=$pp_cxx; break])
done
cat conftest.said >&AS_MESSAGE_LOG_FD
AS_IF([test -z "$pp_host"], [_PP_CUDA_BLAME_COMPILERS], [
dnl objcopy cannot make GCC's "unique" symbols local. Clang has neither them nor the flag.
    CUDA_HOST_FLAGS=
    "$pp_host" -Werror -fno-gnu-unique -E -x c++ /dev/null >/dev/null 2>&1 && CUDA_HOST_FLAGS=-fno-gnu-unique
])
rm -f conftest.cu conftest.o conftest.said
])

dnl Sets pp_fault once every compiler has failed, which need not be their fault.
AC_DEFUN([_PP_CUDA_BLAME_COMPILERS], [
pp_first_error=`sed -n '/error\|fatal\|unsupported/{s/^/\n  The first error: /p;q;}' conftest.said`
AS_IF([grep -q 'belong to another toolkit' conftest.said], [
    pp_fault="finds another toolkit's headers before its runtime's headers.
  Take those off the compiler's path, such as /usr/local/include or CPATH, or use that toolkit."
], [test "$cross_compiling" = yes], [
    pp_fault="cannot compile for $host. Tried:${pp_tried:- no C++ compiler is installed}.$pp_first_error
  It needs the toolkit's files for $host_cpu, and a C++ cross compiler in CUDAHOSTCXX=PROGRAM."
], [
    pp_fault="accepts no C++ compiler. Tried:${pp_tried:- none is installed}.$pp_first_error
  Install a g++ that CUDA $CUDA_VERSION supports, or name one with CUDAHOSTCXX=PROGRAM."
])
])

dnl Comparing versions catches another toolkit's files on the default paths.
m4_define([_PP_CUDA_OWN_HEADERS], [[#include <cuda_runtime_api.h>
#if CUDART_VERSION / 10 != ${CUDA_VERSION%.*} * 100 + ${CUDA_VERSION#*.}
#error These headers belong to another toolkit.
#endif]])

AC_DEFUN([_PP_CUDA_TRY], [dnl
AS_ECHO(["$pp_nvcc -ccbin $1 -std=c++17 $NVCCFLAGS -c conftest.cu"]) >&AS_MESSAGE_LOG_FD &&
"$pp_nvcc" -ccbin "$1" -std=c++17 $NVCCFLAGS -c conftest.cu -o conftest.o >>conftest.said 2>&1])

dnl Toolkits come in three layouts, and only nvcc knows which is its own. A distribution's toolkit
dnl may name no directory, as its files are on the compiler's default paths.
AC_DEFUN([_PP_CUDA_PATHS], [
pp_settings=`"$pp_nvcc" -ccbin "$pp_host" --dryrun -c conftest.cu 2>&1 | tr -d '"'`
CUDA_CPPFLAGS=
for pp_word in `AS_ECHO(["$pp_settings"]) | sed -n 's/^.. \(SYSTEM_\)*INCLUDES=//p'`; do
    pp_dir=`CDPATH= cd -P -- "${pp_word#-I}" 2>/dev/null && pwd` || continue
    test "$pp_dir" = /usr/include || CUDA_CPPFLAGS="$CUDA_CPPFLAGS -isystem $pp_dir"
done
CUDART_ARCHIVE=`$CC -print-file-name=libcudart_static.a`
for pp_word in `AS_ECHO(["$pp_settings"]) | sed -n 's/^.. LIBRARIES=//p'`; do
    AS_CASE([$pp_word], [*/stubs], [continue])
    pp_dir=`CDPATH= cd -P -- "${pp_word#-L}" 2>/dev/null && pwd` || continue
    AS_IF([test -f "$pp_dir/libcudart_static.a"], [CUDART_ARCHIVE=$pp_dir/libcudart_static.a; break])
done

pp_saved_cppflags=$CPPFLAGS
pp_saved_libs=$LIBS
CPPFLAGS="$CUDA_CPPFLAGS $CPPFLAGS"
LIBS="$CUDART_ARCHIVE -lrt -ldl -lpthread $LIBS"
AC_LINK_IFELSE([AC_LANG_PROGRAM([[
#include <cuda.h>
]_PP_CUDA_OWN_HEADERS], [[int count; return cudaGetDeviceCount(&count);]])], [],
    [pp_fault="lacks its runtime's headers or libcudart_static.a; config.log says which.
  Install the development and static packages of the CUDA $CUDA_VERSION runtime."])
CPPFLAGS=$pp_saved_cppflags
LIBS=$pp_saved_libs
AS_IF([test -n "$pp_fault"], [_PP_CUDA_BLAME_PROCESSOR])
])

dnl Replaces pp_fault if the runtime is there, but for another processor than the C compiler's.
AC_DEFUN([_PP_CUDA_BLAME_PROCESSOR], [
AC_LINK_IFELSE([AC_LANG_PROGRAM()], [
    pp_ours=_PP_PROCESSOR_OF([conftest$EXEEXT])
    pp_theirs=_PP_PROCESSOR_OF(["$CUDART_ARCHIVE"])
    AS_IF([test -n "$pp_theirs" && test "$pp_theirs" != "$pp_ours"], [
        pp_fault="has its runtime for $pp_theirs, but this build is for $pp_ours.
  It needs a toolkit for that processor, and to cross-compile, a C++ cross compiler in CUDAHOSTCXX=PROGRAM."])])
])

m4_define([_PP_PROCESSOR_OF], [`readelf -h $1 2>/dev/null | sed -n '/Machine:/{s/.*: *//p;q;}'`])

dnl nvcc knows where its own CUB lies. Preprocessing finds all that CUB includes, in a tenth of the
dnl time that compiling takes.
AC_DEFUN([_PP_CUDA_CUB], [
echo '#include <cub/block/block_scan.cuh>' >conftest.cu
AS_IF(["$pp_nvcc" -ccbin "$pp_host" -std=c++17 $NVCCFLAGS -E conftest.cu >/dev/null 2>&AS_MESSAGE_LOG_FD], [],
      [pp_fault="lacks CUB, or a header that CUB includes; config.log says which.
  Install the CCCL of CUDA $CUDA_VERSION: NVIDIA's or conda-forge's cuda-cccl, the wheel nvidia-cuda-cccl,
  or Debian's libcub-dev, libthrust-dev and libcu++-dev."])
rm -f conftest.cu
])

dnl Sets CUDA_MACHINE_CODE and CUDA_PTX from --with-cuda-arch.
AC_DEFUN([_PP_CUDA_TARGETS], [
pp_gpus=
AS_CASE([$with_cuda_arch], [*native*], [
    AC_MSG_CHECKING([for GPUs])
    AS_IF([test "$cross_compiling" != yes], [
        $CC "$srcdir/build-aux/list-gpus.c" -o conftest -ldl 2>&AS_MESSAGE_LOG_FD && pp_gpus=`./conftest`
        rm -f conftest])
    AC_MSG_RESULT([${pp_gpus:-none, so native means the oldest target}])])

AC_MSG_CHECKING([for GPU targets])
AS_IF([pp_targets=`$SHELL "$srcdir/build-aux/gpu-targets" "$with_cuda_arch" \
                       "$("$NVCC" --list-gpu-code)" "$pp_gpus" "$host_cpu" 2>&1`],
      [], [AC_MSG_RESULT([none]); AC_MSG_ERROR([$pp_targets])])
CUDA_MACHINE_CODE=${pp_targets%/*}
CUDA_PTX=${pp_targets#*/}
AC_MSG_RESULT([machine code ${CUDA_MACHINE_CODE:-none}, PTX $CUDA_PTX])
])

dnl PP_NVTX: defines HAVE_NVTX. Version 3 is headers alone, and adds no library. It is NVIDIA's code,
dnl which a build without CUDA does not take unasked.
AC_DEFUN([PP_NVTX], [
AC_ARG_WITH([nvtx],
    [AS_HELP_STRING([--without-nvtx],
        [leave out the NVTX ranges for profilers; --with-nvtx requires them @<:@default: with the
         CUDA back end, if their header is installed@:>@])],
    [], [with_nvtx=auto])
pp_nvtx=no HAVE_NVTX=0
AS_CASE([$with_nvtx:$pp_cuda], [no:* | auto:no], [], [auto:yes | yes:*], [
    pp_saved_cppflags=$CPPFLAGS
    CPPFLAGS="$CUDA_CPPFLAGS $CPPFLAGS"
    AC_CHECK_HEADER([nvtx3/nvToolsExt.h], [pp_nvtx=yes HAVE_NVTX=1], [], [ ])
    CPPFLAGS=$pp_saved_cppflags
], [AC_MSG_ERROR([--with-nvtx takes no directory: name that with CPPFLAGS=-IDIR])])
AS_IF([test $with_nvtx:$pp_nvtx = yes:no],
      [AC_MSG_ERROR([<nvtx3/nvToolsExt.h> was not found: give CPPFLAGS=-IDIR, or --without-nvtx])])
AC_DEFINE_UNQUOTED([HAVE_NVTX], [$HAVE_NVTX], [1 if calls are marked as NVTX ranges, else 0.])
])
