package org.prejni.benchmarks.harness;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import org.openjdk.jmh.annotations.Measurement;

/** One benchmark method. */
record Case(Class<?> owner, String method) {
  String name() {
    return owner.getSimpleName() + "." + method;
  }

  /** As JMH knows it. */
  String fullName() {
    return owner.getCanonicalName() + "." + method;
  }

  String label() {
    Label label = reflect().getAnnotation(Label.class);
    return label == null ? method : label.value();
  }

  boolean usesAgent() {
    return !reflect().isAnnotationPresent(WithoutAgent.class);
  }

  /** A slow operation, or a class of them, limits its iterations. */
  int mostTurns() {
    boolean isOwn = reflect().isAnnotationPresent(Measurement.class);
    Measurement limit = (isOwn ? reflect() : owner).getAnnotation(Measurement.class);
    return limit == null || limit.iterations() < 1 ? Integer.MAX_VALUE : limit.iterations();
  }

  /** Those for this JDK. */
  List<Compare> comparisons() {
    return Arrays.stream(reflect().getAnnotationsByType(Compare.class))
        .filter(compare -> compare.since() <= Main.JDK && Main.JDK <= compare.until())
        .filter(compare -> baseline(compare).runsOnThisJdk())
        .toList();
  }

  Case baseline(Compare compare) {
    return new Case(owner, compare.with());
  }

  boolean runsOnThisJdk() {
    Since since = reflect().getAnnotation(Since.class);
    return since == null || since.value() <= Main.JDK;
  }

  private Method reflect() {
    return Arrays.stream(owner.getMethods())
        .filter(candidate -> candidate.getName().equals(method))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("there is no benchmark " + name()));
  }
}
