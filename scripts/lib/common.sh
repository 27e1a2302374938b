# shellcheck shell=bash
# Shared by the scripts: where things are, and how they are built.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=${PREJNI_BUILD:-$root/build}
tools=${XDG_CACHE_HOME:-$HOME/.cache}/prejni

say() {
    printf '==> %s\n' "$*" >&2
}

die() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

# Says which tests cannot run, and why. With CI=true that is a failure.
report_skip() {
    say "Skipped: $*"
    [[ ${CI:-} != true ]] || die "with CI=true every test must run"
}

# Usage: rerun_with_fixed_addresses "$@". Older sanitizers crash at start where the kernel
# randomises addresses with more than 28 bits.
rerun_with_fixed_addresses() {
    if [[ -z ${PREJNI_FIXED_ADDRESSES:-} ]] && setarch -R true 2>/dev/null; then
        PREJNI_FIXED_ADDRESSES=yes exec setarch -R "$0" "$@"
    fi
}

maven() {
    mvn --batch-mode --no-transfer-progress -f "$root/java/pom.xml" "-Dprejni.build=$build" "$@"
}

# Builds the C parts, with these extra options for CMake.
build_native() {
    cmake -S "$root" -B "$build" -G Ninja -DPREJNI_JAVA=OFF "$@" >/dev/null
    cmake --build "$build" | sed '/^\[[0-9]*\/[0-9]*\] /d'
}

# Prints the project's files that match the patterns, each ended by NUL.
project_files() {
    git -C "$root" ls-files -z --cached --others --exclude-standard -- "$@"
}

# Usage: from_maven_central GROUP ARTIFACT VERSION [CLASSIFIER]. Prints where the jar is.
from_maven_central() {
    local jar=$tools/$2-$3${4:+-$4}.jar
    if [[ ! -f $jar ]]; then
        say "Fetching $2 $3 from Maven Central into $tools"
        maven --quiet --non-recursive dependency:copy "-DoutputDirectory=$tools" \
            "-Dartifact=$1:$2:$3:jar${4:+:$4}" >&2 || return
    fi
    printf '%s\n' "$jar"
}

google_java_format() {
    local jar
    jar=$(from_maven_central com.google.googlejavaformat google-java-format 1.28.0 all-deps)
    project_files '*.java' | xargs -0 java -XX:TieredStopAtLevel=1 -jar "$jar" "$@"
}
