dnl PP_MPI: looks for MPI. Sets MPICC, MPIEXEC, MPI_CPPFLAGS, MPI_LIBS, the conditional HAVE_MPI,
dnl and pp_mpi for the summary. Only libparprim-mpi and its test get those flags.
AC_DEFUN([PP_MPI], [
AC_ARG_WITH([mpi], [AS_HELP_STRING([--with-mpi@<:@=DIR@:>@],
            [build libparprim-mpi, with DIR/bin/mpicc @<:@default: if MPI is found@:>@])],
            [], [with_mpi=check])
AC_ARG_VAR([MPICC], [MPI's C compiler wrapper, which is asked for its flags])
AC_ARG_VAR([MPIEXEC], [the launcher for the tests of libparprim-mpi])
AC_ARG_VAR([MPI_CPPFLAGS], [preprocessor flags for MPI, in place of the wrapper's])
AC_ARG_VAR([MPI_LIBS], [linker flags for MPI, in place of the wrapper's])

HAVE_MPI=0
AS_IF([test "$with_mpi" = no], [pp_mpi="no (--without-mpi)"], [
    AS_CASE([$with_mpi], [yes|check], [pp_mpi_path=$PATH], [pp_mpi_path=$with_mpi/bin])
    AC_PATH_PROG([MPICC], [mpicc], [], [$pp_mpi_path])
    AC_PATH_PROG([MPIEXEC], [mpiexec], [], [$pp_mpi_path])
    AS_IF([test -n "$MPICC" && test -z "$MPI_CPPFLAGS$MPI_LIBS"], [_PP_MPI_ASK_WRAPPER])
    _PP_MPI_TRY
    AS_IF([test $HAVE_MPI = 1], [pp_mpi="yes (${MPICC:-$CC})"],
          [test "$with_mpi" = check], [pp_mpi="no (found no usable MPI)"],
          [AC_MSG_ERROR([found no usable MPI. Give --with-mpi=DIR or MPICC, or else --without-mpi])])
])
AC_SUBST([HAVE_MPI])
AM_CONDITIONAL([HAVE_MPI], [test $HAVE_MPI = 1])
])

dnl The wrappers of Open MPI and of the MPICH family all print their command line for -show.
AC_DEFUN([_PP_MPI_ASK_WRAPPER], [
pp_for_linker=
for pp_word in `$MPICC -show 2>&AS_MESSAGE_LOG_FD | tr -d '"'`; do
    AS_CASE([$pp_for_linker$pp_word],
            [-Xlinker], [pp_for_linker=-Wl,; continue],
            [-I/usr/include], [],
            [-I*], [MPI_CPPFLAGS="$MPI_CPPFLAGS -isystem ${pp_word@%:@-I}"],
            [-D*], [MPI_CPPFLAGS="$MPI_CPPFLAGS $pp_word"],
            [-L*|-l*|-Wl,*], [MPI_LIBS="$MPI_LIBS $pp_for_linker$pp_word"])
    pp_for_linker=
done
])

AC_DEFUN([_PP_MPI_TRY], [
AC_MSG_CHECKING([for MPI 3 or newer])
pp_saved_cppflags=$CPPFLAGS pp_saved_libs=$LIBS
CPPFLAGS="$CPPFLAGS $MPI_CPPFLAGS" LIBS="$MPI_LIBS $LIBS"
AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <mpi.h>
_Static_assert(MPI_VERSION >= 3, "too old");]], [[return MPI_Init(0, 0);]])],
               [HAVE_MPI=1; AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no])])
CPPFLAGS=$pp_saved_cppflags LIBS=$pp_saved_libs
])
