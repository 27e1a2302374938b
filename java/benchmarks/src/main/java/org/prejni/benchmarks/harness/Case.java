package org.prejni.benchmarks.harness;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.VerboseMode;

/** One benchmark method. */
record Case(Class<?> owner, String method) {
  /** The benchmarks whose name holds the pattern, each after its baselines. */
  static Set<Case> matching(Pattern filter) {
    Set<Case> cases = new LinkedHashSet<>();
    var silent = OutputFormatFactory.createFormatInstance(System.err, VerboseMode.SILENT);
    for (BenchmarkListEntry entry : BenchmarkList.defaultList().getAll(silent, List.of())) {
      Case found = of(entry);
      if (filter.matcher(found.name()).find() && found.runsOnThisJdk()) {
        found.comparisons().forEach(compare -> cases.add(found.baseline(compare)));
        cases.add(found);
      }
    }
    return cases;
  }

  String name() {
    return owner.getSimpleName() + "." + method;
  }

  /** As JMH knows it. */
  String fullName() {
    return owner.getCanonicalName() + "." + method;
  }

  boolean usesAgent() {
    return !reflect().isAnnotationPresent(WithoutAgent.class);
  }

  List<Compare> comparisons() {
    return List.of(reflect().getAnnotationsByType(Compare.class));
  }

  Case baseline(Compare compare) {
    return new Case(owner, compare.with());
  }

  private boolean runsOnThisJdk() {
    Since since = reflect().getAnnotation(Since.class);
    return since == null || since.value() <= Runtime.version().feature();
  }

  private Method reflect() {
    return Arrays.stream(owner.getMethods())
        .filter(candidate -> candidate.getName().equals(method))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("there is no benchmark " + name()));
  }

  private static Case of(BenchmarkListEntry entry) {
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
