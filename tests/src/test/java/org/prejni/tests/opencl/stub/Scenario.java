package org.prejni.tests.opencl.stub;

import org.prejni.tests.support.Build;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;

/** Runs a main class in JVMs that see only the stub driver. */
final class Scenario {
  private Scenario() {}

  static Jvm withStub(Jvm jvm) {
    return jvm.environment("OCL_ICD_VENDORS", Build.folder().resolve("tests/stub-vendors") + "/")
        .environment("PREJNI_OPENCL_DEVICE", "");
  }

  /** Once with checked JNI and no agent, and once on the newest JDK with the agent. */
  static void run(Class<?> main, String... arguments) {
    withStub(Jvm.on(Jdk.OLDEST).options("-Xcheck:jni")).run(main, arguments).assertClean();
    withStub(Jvm.on(Jdk.NEWEST).agent()).run(main, arguments).assertClean();
  }
}
