dnl The libraries that the benchmark is timed against. Nothing else is compiled with them.

dnl _PP_PEER(NAME, TITLE, HEADER): --with-NAME=DIR, where DIR has HEADER. Sets pp_NAME to the
dnl absolute directory, or to nothing.
AC_DEFUN([_PP_PEER], [
AC_ARG_WITH([$1], [AS_HELP_STRING([--with-$1=DIR], [benchmark against the $2 whose headers are in DIR])],
            [], [with_$1=no])
pp_$1=
AS_IF([test "$with_$1" != no], [
    AS_IF([test $pp_cuda = no], [AC_MSG_ERROR([--with-$1 needs the CUDA back end])],
          [test ! -f "$with_$1/$3"],
          [AC_MSG_ERROR([--with-$1 takes the directory that has $3. build-aux/install-peers makes one])])
    pp_$1=`CDPATH= cd -- "$with_$1" && pwd`
    AS_CASE([$pp_$1], [*" "*], [AC_MSG_ERROR([make cannot use '$pp_$1': give a path without spaces])])
])
])

dnl PP_PEERS: sets the include directories PEER_CUB, PEER_FLASHINFER and PEER_CUCO, which may be
dnl empty, FLASHINFER_VERSION, and pp_peers for the summary.
AC_DEFUN([PP_PEERS], [
_PP_PEER([cub], [CUB and Thrust], [cub/version.cuh])
_PP_PEER([flashinfer], [FlashInfer], [flashinfer/topk.cuh])
_PP_PEER([cuco], [cuCollections], [cuco/static_map.cuh])

pp_peers="the toolkit's CUB"
AS_IF([test -n "$pp_cub"], [pp_peers="CUB in $pp_cub"])
AS_IF([test -n "$pp_flashinfer"], [
    AS_IF([test -z "$pp_cub"], [AC_MSG_ERROR([--with-flashinfer needs --with-cub])])
dnl Its headers have no version. This file is where its repository keeps one.
    FLASHINFER_VERSION=`cat "$pp_flashinfer/../version.txt" 2>/dev/null` || FLASHINFER_VERSION=unknown
    pp_peers="$pp_peers, FlashInfer $FLASHINFER_VERSION"])
AS_IF([test -n "$pp_cuco"], [pp_peers="$pp_peers, cuCollections"])

AC_SUBST([PEER_CUB], [$pp_cub])
AC_SUBST([PEER_FLASHINFER], [$pp_flashinfer])
AC_SUBST([PEER_CUCO], [$pp_cuco])
AC_SUBST([FLASHINFER_VERSION])
AM_CONDITIONAL([HAVE_FLASHINFER], [test -n "$pp_flashinfer"])
AM_CONDITIONAL([HAVE_CUCO], [test -n "$pp_cuco"])
])
