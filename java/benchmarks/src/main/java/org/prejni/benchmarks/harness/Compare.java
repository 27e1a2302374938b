package org.prejni.benchmarks.harness;

import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares a row of the report: this benchmark beside a baseline, and what it has to reach. Of the
 * baselines that have the same target, only the fastest gets a verdict.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@Repeatable(Compare.List.class)
public @interface Compare {
  /** The baseline: a benchmark method of the same class, run with the same parameters. */
  String with();

  /** How many times as fast as the baseline it must be; 0 if nothing is required. */
  double must() default 0;

  /** How many times as fast it should be; 0 if there is no aim. */
  double aim() default 0;

  /** How many nanoseconds it may take beyond the baseline. */
  double maxExtraNanos() default Double.POSITIVE_INFINITY;

  /** The first JDK that this comparison is for. */
  int since() default 0;

  /** The last JDK that this comparison is for. */
  int until() default Integer.MAX_VALUE;

  /** A regular expression, found in the names of the {@link Timed} rows to compare. */
  String rows() default "";

  /** Holds repeated comparisons. */
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.METHOD)
  @interface List {
    Compare[] value();
  }
}
