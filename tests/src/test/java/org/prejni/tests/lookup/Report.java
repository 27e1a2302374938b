package org.prejni.tests.lookup;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the agent's report. */
record Report(String text) {
  static final String PACKAGE = "org.prejni.tests.lookup.";

  long served() {
    return number("made, (\\d+) served");
  }

  long entries() {
    return number("cache: +(\\d+) entries");
  }

  /** "calls served failed look-up", with single spaces and without this package's name. */
  List<String> ranking() {
    return text.lines()
        .filter(line -> line.contains("  from "))
        .map(
            line ->
                line.replaceAll("\\S+ ms|" + Pattern.quote(PACKAGE), "")
                    .replaceAll(" +", " ")
                    .strip())
        .toList();
  }

  long number(String pattern) {
    Matcher matcher = Pattern.compile(pattern).matcher(text);
    assertTrue(matcher.find(), text);
    return Long.parseLong(matcher.group(1));
  }
}
