AC_PREREQ([2.69])
AC_INIT([parprim], [1.1.0])
AC_CONFIG_SRCDIR([include/parprim.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AC_CANONICAL_HOST

dnl The makefiles use GNU make's functions, and build-aux/check.mk overrides a rule.
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects no-define nostdinc tar-ustar
                  -Wall -Wno-portability -Wno-override])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AC_PROG_AWK
AC_DEFINE([_GNU_SOURCE], [1], [Declare POSIX and Linux interfaces under -std=c11.])

PP_COMPILER_FLAGS
PP_CUDA

LT_INIT
PP_SEALING
PP_MPI
PP_PEERS

dnl These reach pkg-config's static flags, where nvcc would refuse -pthread.
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([fmod], [m])
PP_NVTX

AC_ARG_ENABLE([cudpp], [AS_HELP_STRING([--disable-cudpp], [leave out the replacement for CUDPP])],
              [], [enable_cudpp=yes])
AS_IF([test "$enable_cudpp" = no], [HAVE_CUDPP=0], [HAVE_CUDPP=1])
AM_CONDITIONAL([HAVE_CUDPP], [test $HAVE_CUDPP = 1])
AC_DEFINE_UNQUOTED([HAVE_CUDPP], [$HAVE_CUDPP], [1 if the CUDPP layer is built, else 0.])
AS_IF([test "$enable_shared" = no], [CUDPP_STATIC_ONLY=1], [CUDPP_STATIC_ONLY=0])
AC_SUBST([CUDPP_STATIC_ONLY])
AC_SUBST([HAVE_CUDPP])

AC_CONFIG_FILES([Makefile include/cudpp_config.h pkgconfig/cudpp.pc pkgconfig/parprim.pc])
AC_CONFIG_FILES([pkgconfig/parprim-mpi.pc])
AC_OUTPUT

AS_ECHO(["
$PACKAGE_STRING
  Prefix:         $prefix
  Libraries:      shared $enable_shared, static $enable_static
  CUDPP layer:    $enable_cudpp
  C compiler:     $CC $CFLAGS
  -Werror:        $enable_werror
  MPI library:    $pp_mpi
  NVTX ranges:    $pp_nvtx"])
AS_IF([test "$pp_cuda" = yes], [AS_ECHO(["\
  Back ends:      CUDA and CPU
  CUDA toolkit:   $CUDA_VERSION, $NVCC$pp_cuda_remark
  Peers to time:  $pp_peers
  Host compiler:  $CUDAHOSTCXX
  Machine code:   ${CUDA_MACHINE_CODE:-none}
  PTX:            $CUDA_PTX
  Draft kernels:  $enable_draft_kernels"])], [AS_ECHO(["\
  Back ends:      CPU only ($pp_cuda_remark)"])])
