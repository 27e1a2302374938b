# shellcheck shell=bash
# Gets other systems' JVMs, headers and C libraries. Source it after common.sh and install.sh.
# shellcheck disable=SC2154,SC2034 # common.sh sets $tools; scripts/check/port reads the rest.

# zig is Clang with the headers and libraries of many systems.
zig=$tools/zig/bin/zig
oldest_glibc=$tools/zig/x86_64-conda-linux-gnu/sysroot

# Fails if they are not there afterwards.
want_zig_and_oldest_glibc() {
    [[ -x $zig && -d $oldest_glibc ]] || from_conda_forge zig zig=0.15.2 sysroot_linux-64=2.17
    [[ -x $zig && -d $oldest_glibc ]]
}

# Usage: want_foreign_jres ARCHITECTURE... Unpacks Debian's JRE for each, and the libraries that it
# needs, into $tools/jre-ARCHITECTURE. apt keeps its lists apart, so the system learns of none.
want_foreign_jres() {
    local architecture missing=() pids=() pid
    for architecture in "$@"; do
        [[ -d $tools/jre-$architecture ]] || missing+=("$architecture")
    done
    ((${#missing[@]} != 0)) || return 0
    has_program apt-get || return 0
    say "Unpacking Debian's JREs for ${missing[*]} into $tools"
    local state=$tools/apt-for-jres
    rm -rf "$state"
    mkdir -p "$state/lists/partial"
    local apt=(-qq "-oDir::State::Lists=$state/lists" "-oDir::Cache=$state"
        -oDir::State::status=/dev/null -oAcquire::Languages=none "-oAPT::Sandbox::User=$(id -un)"
        "-oAPT::Architecture=${missing[0]}" "-oAPT::Architectures=$(IFS=, && echo "${missing[*]}")")
    apt-get "${apt[@]}" update
    local jre
    jre=$(apt-cache "${apt[@]}" depends default-jre-headless | grep -oP 'Depends: \Kopenjdk-[^:]+')
    for architecture in "${missing[@]}"; do
        unpack_jre "$state/$architecture" "$architecture" "$jre" "${apt[@]}" &
        pids+=($!)
    done
    for pid in "${pids[@]}"; do
        wait "$pid"
    done
    rm -r "$state"
}

# Usage: unpack_jre FOLDER ARCHITECTURE PACKAGE APT_OPTION...
unpack_jre() {
    local target=$tools/jre-$2 file
    mkdir "$1"
    cd "$1" || return
    apt-get "${@:4}" download {"$3",libc6,libgcc-s1,libstdc++6,zlib1g}":$2"
    for file in *.deb; do
        dpkg-deb --extract "$file" root
    done
    # Its configuration is behind links to /etc, which QEMU would follow on this system.
    find root -type l -lname '/*' | while read -r file; do
        ln -sfn "$target$(readlink "$file")" "$file"
    done
    mv root "$target"
}
