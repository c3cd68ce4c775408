dnl Compiler and linker flags.

dnl PP_IF_FLAG(FLAG, IF-ACCEPTED, IF-NOT): does the C compiler link with FLAG, silently?
AC_DEFUN([PP_IF_FLAG], [
AC_MSG_CHECKING([whether $CC accepts $1])
pp_saved=$CFLAGS
CFLAGS="$CFLAGS -Werror $1"
AC_LINK_IFELSE([AC_LANG_SOURCE([int main(void) { return 0; }])], [pp_accepted=yes], [pp_accepted=no])
CFLAGS=$pp_saved
AC_MSG_RESULT([$pp_accepted])
AS_IF([test $pp_accepted = yes], [$2], [$3])
])

dnl The user's flags come last, and so would win. These change results without a sign, and with some
dnl the library would make its whole process flush subnormals.
AC_DEFUN([_PP_REFUSE_INEXACT_MATH], [
for pp_flag in `AS_ECHO(["$CC $CXX $CPPFLAGS $CFLAGS $CXXFLAGS $LDFLAGS $NVCCFLAGS"]) | sed 's/,\|-Xcompiler=/ /g'`; do
    AS_CASE([$pp_flag],
        [-Ofast | -ffast-math | -funsafe-math-optimizations | -fassociative-math | -freciprocal-math | \
         -ffinite-math-only | -fno-signed-zeros | -fno-honor-* | -ffp-contract=fast* | -ffp-contract=on | \
         -ffp-model=fast | *-use_fast_math | *-fmad=true | *-ftz=true | *-prec-div=false | *-prec-sqrt=false],
        [AC_MSG_ERROR([$pp_flag would make float results wrong, or differ between back ends: take it
out of the flags. Programs that use parprim may still be compiled with it.])])
done
])

dnl PP_COMPILER_FLAGS: sets WARNING_CFLAGS and the conditional WERROR.
AC_DEFUN([PP_COMPILER_FLAGS], [
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler and nvcc warnings errors])],
              [], [enable_werror=no])
AM_CONDITIONAL([WERROR], [test "$enable_werror" = yes])

PP_IF_FLAG([-std=c11 -ffp-contract=off -fvisibility=hidden], [],
           [AC_MSG_ERROR([parprim needs a C11 compiler with GCC's options: set CC to gcc or clang])])

_PP_REFUSE_INEXACT_MATH

AC_SUBST([WARNING_CFLAGS], ["-Wall -Wextra"])
for pp_flag in -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wundef -Wvla; do
    PP_IF_FLAG([$pp_flag], [WARNING_CFLAGS="$WARNING_CFLAGS $pp_flag"])
done
])

dnl _PP_IF_PARTIAL_LINK(FLAGS, IF-IT-WORKS, IF-NOT): with FLAGS after SEAL_FLAGS.
AC_DEFUN([_PP_IF_PARTIAL_LINK], [
echo 'int pp_probe = 1;' >conftest.c
AS_IF([$CC $SEAL_FLAGS $1 -r -nostdlib conftest.c -o conftest.out 2>&AS_MESSAGE_LOG_FD], [$2], [$3])
rm -f conftest.c conftest.out
])

dnl PP_SEALING: the tools and flags that build-aux/library.mk links the library with.
AC_DEFUN([PP_SEALING], [
AC_CHECK_TOOL([OBJCOPY], [objcopy])
AS_IF([test -z "$OBJCOPY"], [AC_MSG_ERROR([objcopy is missing: install binutils])])

dnl gold and lld 14 cannot dissolve COMDAT groups, so the partial link takes GNU ld, which comes with
dnl objcopy. Every other link keeps the user's linker.
AC_SUBST([SEAL_FLAGS], ["-fuse-ld=bfd -Wl,--force-group-allocation"])
_PP_IF_PARTIAL_LINK([], [],
    [AC_MSG_ERROR([$CC cannot make a partial link with ld.bfd: install GNU binutils 2.29 or newer])])

dnl Under -flto, GCC's partial link would otherwise emit bytecode, which objcopy cannot edit.
_PP_IF_PARTIAL_LINK([-Werror -flinker-output=nolto-rel], [SEAL_FLAGS="$SEAL_FLAGS -flinker-output=nolto-rel"])

dnl Clang leaves a sanitizer's runtime for the program to supply.
AC_SUBST([NO_UNDEFINED_LDFLAGS], [])
AS_CASE(["$CC $CFLAGS"], [*-fsanitize=*], [], [NO_UNDEFINED_LDFLAGS=-Wl,-z,defs])
])
