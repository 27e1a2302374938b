# shellcheck shell=bash
# The old glibc that releases are built against. Source it after common.sh and install.sh.
# shellcheck disable=SC2154,SC2034 # common.sh sets $tools and $build; the scripts read the rest.

old_glibc=2.28
# Debian's json-c needs a newer glibc, so that and zlib come from conda-forge too.
old_packages=$tools/glibc-$old_glibc
sysroot=$old_packages/x86_64-conda-linux-gnu/sysroot
# Without -B, a distribution's compiler still takes the start files and libc from the host.
sysroot_flags=("--sysroot=$sysroot" "-B$sysroot/usr/lib64/" "-L$sysroot/usr/lib64")
release=$build/release

# Fails if it is not there afterwards.
want_old_glibc() {
    [[ $(uname -m) == x86_64 ]] || return 1
    [[ -f $old_packages/lib/libjson-c.a ]] ||
        from_conda_forge "glibc-$old_glibc" "sysroot_linux-64=$old_glibc" json-c=0.18 zlib=1.3
    [[ -f $old_packages/lib/libjson-c.a ]]
}
