package org.prejni.tests.agent;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.prejni.tests.support.Jdk;
import org.prejni.tests.support.Jvm;
import org.prejni.tests.support.Outcome;

/** Like JNI's getters, a read holds up no collection, however long its thread is kept waiting. */
class StoppedReadTest {
  @ParameterizedTest
  @ValueSource(ints = {17, 21, 25})
  void aCollectionGoesOnAndTheReadStartsAgain(int jdk) {
    Outcome outcome = Jvm.on(new Jdk(jdk)).agent("scan=off").run(StoppedRead.class).assertClean();
    assumeFalse(
        outcome.out().contains(StoppedRead.NOT_INLINE),
        "inline reads need glibc 2.35 and Linux 5.10");
  }
}
