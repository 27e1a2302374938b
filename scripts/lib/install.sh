# shellcheck shell=bash
# Installs what the scripts need, and says so first. Source it after common.sh.
# shellcheck disable=SC2154,SC2034 # common.sh sets $tools; require reads the lists by name.

has_program() {
    command -v "$1" >/dev/null
}

has_header() {
    cc -E -include "$1" - </dev/null >/dev/null 2>&1
}

has_library() {
    pkg-config --exists "$1" 2>/dev/null
}

has_jar() {
    [[ -f /usr/share/java/$1.jar ]]
}

has_opencl_driver() {
    [[ -n ${OCL_ICD_VENDORS:-} ]] || compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null
}

has_pocl() {
    grep -qs libpocl /etc/OpenCL/vendors/*.icd
}

# Each need is a Debian package and the command that finds it, however it was installed.
java_needs=('default-jdk-headless has_program javac' 'maven has_program mvn')
build_needs=(
    "${java_needs[@]}"
    'gcc has_program cc'
    'libc6-dev has_header pthread.h'
    'cmake has_program cmake'
    'make has_program make'
    'ninja-build has_program ninja'
    'pkg-config has_program pkg-config'
    'uthash-dev has_header uthash.h'
    'libjson-c-dev has_library json-c'
    'libminizip-dev has_library minizip'
    'zlib1g-dev has_library zlib'
    'ocl-icd-opencl-dev has_library OpenCL'
)
demo_needs=("${build_needs[@]}" 'pocl-opencl-icd has_opencl_driver')
test_build_needs=("${build_needs[@]}" 'g++ has_program c++' 'libcmocka-dev has_library cmocka')
bench_jar_needs=(
    'liblwjgl-java has_jar lwjgl'
    'libz3-java has_jar com.microsoft.z3'
    'jblas has_jar jblas'
    'libhdf5-java has_jar jarhdf5'
)
bench_needs=(
    "${test_build_needs[@]}"
    'pocl-opencl-icd has_pocl'
    "${bench_jar_needs[@]}"
    'libslf4j-java has_jar slf4j-nop'
)
lint_needs=(
    "${test_build_needs[@]}"
    'git has_program git'
    "${bench_jar_needs[@]}"
    'clang-format has_program clang-format'
    'clang-tidy has_program clang-tidy'
    'shellcheck has_program shellcheck'
)
test_needs=("${lint_needs[@]}" "${bench_needs[@]}" 'oclgrind has_program oclgrind'
    'proguard-cli has_jar proguard' 'clang has_program clang' 'lld has_program ld.lld')

# Usage: require NAME. Installs what is missing of the list NAME_needs.
require() {
    local -n needs=$1_needs
    local need package probe argument missing=()
    for need in "${needs[@]}"; do
        read -r package probe argument <<<"$need"
        "$probe" "$argument" || [[ " ${missing[*]} " == *" $package "* ]] || missing+=("$package")
    done
    if ((${#missing[@]} == 0)); then
        return
    fi
    has_program apt-get || die "install what Debian calls ${missing[*]}, then run this again"
    ((EUID == 0)) || has_program sudo || die "as root, run: apt-get install ${missing[*]}"
    say "Installing with apt-get: ${missing[*]}"
    apt_as_root update
    apt_as_root install "${missing[@]}" >/dev/null
}

apt_as_root() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq --yes --no-install-recommends)
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    "${apt[@]}" "$@"
}

# Prints the home of the JDK with this feature version, or fails. The tests' Jdk looks in the same
# places.
find_jdk() {
    local home named
    IFS=: read -ra named <<<"${PREJNI_JDKS:-}"
    for home in "${named[@]}" "$(default_jdk)" /usr/lib/jvm/* "$tools"/*/lib/jvm; do
        if [[ -x $home/bin/javac ]] && grep -qs "^JAVA_VERSION=\"\(1\.\)\?$1[.\"]" "$home/release"; then
            printf '%s\n' "$home"
            return
        fi
    done
    # conda-forge's old JDKs have no release file, and its JDK 8 has no folder of its own.
    for home in "$tools/jdk-$1"{/lib/jvm,}; do
        if [[ -x $home/bin/javac ]]; then
            printf '%s\n' "$home"
            return
        fi
    done
    return 1
}

default_jdk() {
    printf '%s\n' "${JAVA_HOME:-$(dirname "$(dirname "$(realpath "$(command -v javac)")")")}"
}

# Usage: from_conda_forge FOLDER PACKAGE... Without micromamba it only says what is missing.
from_conda_forge() {
    if ! has_program micromamba; then
        say "Going on without ${*:2}: with micromamba on the path, it is installed from conda-forge"
        return
    fi
    say "Installing ${*:2} from conda-forge into $tools/$1"
    micromamba create --quiet --yes --prefix "$tools/$1" \
        --override-channels --channel conda-forge "${@:2}" >/dev/null
}

# Gets the JDKs with these feature versions. Debian has only one or two in a release.
want_jdks() {
    local version
    for version in "$@"; do
        find_jdk "$version" >/dev/null || from_conda_forge "jdk-$version" "openjdk=$version"
    done
}

# Installing Mesa's package would register its drivers with the system, where a program could pick
# them by default. So it is only unpacked, and what it depends on is installed.
unpack_rusticl() {
    if ! has_program apt-get || { ((EUID != 0)) && ! has_program sudo; }; then
        say "Going on without rusticl: it needs apt-get, and root or sudo"
        return
    fi
    say "Unpacking Debian's mesa-opencl-icd into $tools/rusticl, and installing what it depends on"
    local download
    download=$(mktemp -d)
    apt_as_root update
    (cd "$download" && apt-get -qq -o APT::Sandbox::User="$(id -un)" download mesa-opencl-icd)
    apt_as_root satisfy "$(dpkg-deb --field "$download"/*.deb Depends)" >/dev/null
    mkdir -p "$tools/rusticl"
    dpkg-deb --extract "$download"/*.deb "$tools/rusticl"
    rm -r "$download"
    # The package's file names a library on the system's path.
    printf '%s\n' "$tools"/rusticl/usr/lib/*/libRusticlOpenCL.so.1 >"$tools/rusticl/rusticl.icd"
}

# Gets the OpenCL drivers that the tests run beside the system's PoCL and Oclgrind. They stay in
# the cache, where only the tests' RealDriver looks.
want_opencl_drivers() {
    [[ -f $tools/pocl/etc/OpenCL/vendors/pocl.icd ]] || from_conda_forge pocl pocl-cpu=7.1
    [[ -f $tools/rusticl/rusticl.icd ]] || unpack_rusticl
    if [[ $(uname -m) == x86_64 && ! -d $tools/intel-opencl/lib/intel-ocl-cpu ]]; then
        from_conda_forge intel-opencl intel-opencl-rt=2026.2
    fi
}
