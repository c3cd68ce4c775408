#!/bin/sh
# The libraries link with gold and lld, however those are chosen, and are sealed all the same. The
# objects are this build's, so nothing of the library is compiled again.
# shellcheck disable=SC2086 # flags are lists of words
set -u
# shellcheck source=tests/support/tap.sh
. "${abs_top_srcdir:?}/tests/support/tap.sh"

built=${abs_top_builddir:?}
if [ -f "$abs_top_srcdir/config.status" ]; then
    echo "1..0 # SKIP the source tree is itself configured"
    exit
fi

# relink SETTING...: configures as this build was, but for those, and links its parts there.
relink() {
    cd "$(mktemp -d "$scratch/build.XXXXXX")" || return
    eval "set -- $("$built/config.status" --config) \"\$@\""
    CONFIG_SHELL=/bin/sh "$abs_top_srcdir/configure" --quiet "$@" --without-mpi --enable-shared \
        --enable-static --disable-dependency-tracking || return
    cp "$built"/libpp*.a . || return
    # shellcheck disable=SC2046
    make $(printf -- '-o %s ' libpp*.a) examples/scan \
        $([ "${HAVE_CUDPP:?}" = 0 ] || echo libcudpp.la libcudpp_hash.la)
}

# A group that remained would be shared with the application's own copy of the CUDA runtime.
is_sealed() {
    readelf --section-groups .libs/libparprim.a >groups && ! grep COMDAT groups &&
        abs_top_builddir=$PWD HAVE_MPI=0 "$abs_top_srcdir/tests/packaging/build/exports.sh" &&
        abs_top_builddir=$PWD "$abs_top_srcdir/tests/packaging/build/cudpp-exports.sh"
}

prints_sums() {
    [ "$(PARPRIM_DEVICE=host "$1")" = '3 4 8 9 14 23 25 31' ]
}

# links_with LINKER SETTING...
links_with() {
    linker=$1
    shift
    relink "$@" && is_sealed && prints_sums examples/scan || return
    case $linker in
    gold) readelf --notes .libs/libparprim.so | grep GOLD_VERSION ;;
    lld) readelf --string-dump=.comment .libs/libparprim.so | grep LLD ;;
    esac || return
    # shellcheck disable=SC2046
    $CC $CFLAGS -fuse-ld=$linker -I"$abs_top_srcdir/include" "$abs_top_srcdir/examples/01-scan.c" \
        .libs/libparprim.a $(sed -n 's/^Libs.private://p' pkgconfig/parprim.pc) -o static-scan &&
        prints_sums ./static-scan
}

# check_linker LINKER HOW SETTING...
check_linker() {
    linker=$1 title="$1 $2"
    shift 2
    if command -v "ld.$linker" >/dev/null; then
        check "$title" links_with "$linker" "$@"
    else
        skip "$title" "there is no ld.$linker"
    fi
}

# The compiler looks for `ld` in the folder of -B first.
mkdir "$scratch/default"
ln -s "$(command -v ld.lld || echo absent)" "$scratch/default/ld"

check_linker gold "in CC" CC="$CC -fuse-ld=gold"
check_linker lld "in LDFLAGS" LDFLAGS=-fuse-ld=lld
check_linker lld "as the default ld" CC="$CC -B$scratch/default/"
done_testing
