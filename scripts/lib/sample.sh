# shellcheck shell=bash
# Runs tests/install's sample binding, for the checks. Source it after common.sh and install.sh.
# shellcheck disable=SC2154,SC2034 # common.sh sets $root and $build; the checks read the rest.

jdk=$(find_jdk 17 || default_jdk)
jni_flags=("-I$jdk/include" "-I$jdk/include/linux")

# Outside the checkout, where users' projects are.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Runs a command, and shows what it printed only if it fails. The limit is there to end a hang.
quietly() {
    timeout --kill-after 5 240 "$@" >"$work/output" 2>&1 ||
        die "status $? from $*"$'\n'"$(<"$work/output")"
}

# Usage: printed TEXT... Fails unless the last quiet command printed each.
printed() {
    local text
    for text in "$@"; do
        grep -qF -- "$text" "$work/output" || die "expected <$text> in:"$'\n'"$(<"$work/output")"
    done
}

# Usage: compile_java FOLDER ARGUMENT...
compile_java() {
    quietly "$jdk/bin/javac" -J-XX:TieredStopAtLevel=1 -d "$@"
}

compile_sample() {
    compile_java "$work/classes" --release 8 "$root/tests/install/binding/Sample.java"
}

# Usage: run_java JDK LIBRARY_FOLDER ARGUMENT... G1 is where access is direct.
run_java() {
    local options=(-XX:+UseG1GC -Xmx64m "-XX:ErrorFile=$build/hs_err_pid%p.log")
    quietly env -u JAVA_TOOL_OPTIONS "$1/bin/java" "${options[@]}" "-Djava.library.path=$2" \
        -cp "$work/classes" "${@:3}"
    # Given an argument, JDK 8's launcher draws a warning: the first line, with no stack below it.
    if sed '1{/from CallStaticObjectMethod$/d}' "$work/output" |
        grep -E 'WARNING in native method|WARNING: JNI|^\s+at |no version information'; then
        die "a complaint from the JVM or the loader, with $*"
    fi
}

# Usage: run_sample JDK LIBRARY_FOLDER PATH [JVM_OPTION...]. $mode is Sample's argument, if set.
run_sample() {
    run_java "$1" "$2" "${@:4}" com.example.Sample ${mode:+"$mode"}
    printed "path: $3" "all is well"
}

# Prints the names that a shared library exports, without their versions.
exports_of() {
    nm --dynamic --defined-only --without-symbol-versions "$1" | awk '$2 != "A" { print $3 }'
}

# Prints the libraries that a binary needs, on any system.
needs_of() {
    "${objdump:-objdump}" -p "$1" | awk '/NEEDED|DLL Name:/ { print $NF }'
}

# Usage: check_linkage FOLDER. Its shared/ and static/ each hold the sample, linked that way.
check_linkage() {
    [[ $(needs_of "$1"/shared/libsample.*) == *libprejni.* ]] ||
        die "$1/shared does not use the shared library"
    [[ $(needs_of "$1"/static/libsample.*) != *libprejni* ]] ||
        die "$1/static uses the shared library"
}
