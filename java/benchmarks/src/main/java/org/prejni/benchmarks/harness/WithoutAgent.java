package org.prejni.benchmarks.harness;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs a benchmark in a plain JVM; all others run under the agent. Baselines have it, so that the
 * agent can neither slow them nor speed them up.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface WithoutAgent {}
