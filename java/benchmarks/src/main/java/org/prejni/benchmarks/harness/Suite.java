package org.prejni.benchmarks.harness;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Chooses among the benchmarks that JMH found at compile time. */
final class Suite {
  private Suite() {}

  /** The trials of the benchmarks whose name holds the pattern, and of their baselines. */
  static Set<Trial> matching(Pattern filter, Effort effort, boolean onlyPublished) {
    Set<Trial> trials = new LinkedHashSet<>();
    var silent = OutputFormatFactory.createFormatInstance(System.err, VerboseMode.SILENT);
    for (BenchmarkListEntry entry : BenchmarkList.defaultList().getAll(silent, List.of())) {
      Case found = caseOf(entry);
      List<Compare> comparisons =
          found.comparisons().stream()
              .filter(compare -> !onlyPublished || Published.needs(found, compare))
              .toList();
      boolean isWanted = !onlyPublished || !comparisons.isEmpty();
      if (isWanted && filter.matcher(found.name()).find() && found.runsOnThisJdk()) {
        for (Map<String, String> parameters : combinations(entry, effort)) {
          Trial trial = new Trial(found, parameters);
          trials.add(trial);
          comparisons.forEach(compare -> trials.add(trial.baseline(compare)));
        }
      }
    }
    if (effort == Effort.SMOKE) {
      trials.removeIf(trial -> repeatsPlainG1(trial.benchmark()));
    }
    return trials;
  }

  /** Without the agent, one setting is enough to show that the rows work. */
  private static boolean repeatsPlainG1(Case benchmark) {
    return Settings.class.isAssignableFrom(benchmark.owner())
        && !benchmark.usesAgent()
        && !benchmark.method().equals("g1Plain");
  }

  private static List<Map<String, String>> combinations(BenchmarkListEntry entry, Effort effort) {
    List<Map<String, String>> all = List.of(Map.of());
    for (var parameter : entry.getParams().orElse(Map.of()).entrySet()) {
      List<Map<String, String>> longer = new ArrayList<>();
      for (Map<String, String> shorter : all) {
        for (String value : chosen(parameter.getValue(), effort)) {
          Map<String, String> combination = new TreeMap<>(shorter);
          combination.put(parameter.getKey(), value);
          longer.add(combination);
        }
      }
      all = longer;
    }
    return all;
  }

  private static List<String> chosen(String[] values, Effort effort) {
    return switch (effort) {
      case SMOKE -> List.of(values[0]);
      case QUICK -> List.of(values[0], values[values.length - 1]);
      case FULL -> List.of(values);
    };
  }

  private static Case caseOf(BenchmarkListEntry entry) {
    String name = entry.getUsername();
    try {
      // Not initialised: only the forks may load native libraries.
      Class<?> owner = Class.forName(entry.getUserClassQName(), false, Case.class.getClassLoader());
      return new Case(owner, name.substring(name.lastIndexOf('.') + 1));
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(name + " must be in a top-level class", e);
    }
  }
}
