# shellcheck shell=bash
# The static checks that scripts/lint and scripts/test share. Source it after common.sh.
# shellcheck disable=SC2154 # common.sh sets $root and $build.

# Everything but Error Prone, which runs inside Maven's compile.
check_sources() {
    say "Checking the format (scripts/format mends it) and the scripts"
    project_files '*.c' '*.h' '*.cpp' | xargs -0 clang-format --dry-run --Werror
    google_java_format --dry-run --set-exit-if-changed
    project_files scripts .ci/run | xargs -0 shellcheck --external-sources

    say "Building the C parts, with warnings as errors"
    build_native -DPREJNI_TESTS=ON -DPREJNI_WERROR=ON

    say "Running clang-tidy"
    # Each inline accessor doubles a function's paths; the analyser's own limit takes minutes.
    local budget=(--extra-arg={-Xclang,-analyzer-config,-Xclang,max-nodes=50000})
    project_files '*.c' '*.cpp' |
        xargs -0 -n 4 -P "$(nproc)" clang-tidy -p "$build" --quiet "${budget[@]}" 2>&1 |
        sed '/^[0-9]* warnings\? generated\.$/d'
}

# Runs Maven with Error Prone and NullAway. It starts afresh: they see only what gets compiled.
maven_with_lint() {
    rm -rf "$build/java"
    maven -Plint "$@"
}
