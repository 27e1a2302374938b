package org.prejni.tests.support;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** What a finished process left behind. */
public record Outcome(List<String> command, int status, String out, String err) {
  /** Only there to end a hang: speed is not tested. */
  public static final Duration PATIENCE = Duration.ofMinutes(4);

  public static Outcome of(String... command) {
    return of(new ProcessBuilder(command));
  }

  /** Runs the process to its end, with no input. */
  public static Outcome of(ProcessBuilder builder) {
    try {
      Path out = Files.createTempFile("prejni", ".out");
      Path err = Files.createTempFile("prejni", ".err");
      Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
      try {
        process.getOutputStream().close();
        boolean ended = process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        Outcome outcome =
            new Outcome(builder.command(), ended ? process.exitValue() : -1, read(out), read(err));
        assertTrue(ended, () -> "it hung: " + outcome);
        return outcome;
      } finally {
        process.destroyForcibly();
        Files.delete(out);
        Files.delete(err);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  public Outcome assertStatus(int expected) {
    assertEquals(expected, status, this::toString);
    return this;
  }

  /** Status 0, and no complaint from {@code -Xcheck:jni}. */
  public Outcome assertClean() {
    for (String complaint : List.of("WARNING in native method", "WARNING: JNI", "Warning: Call")) {
      assertFalse(output().contains(complaint), this::toString);
    }
    return assertStatus(0);
  }

  public Outcome assertPrinted(String text) {
    assertTrue(output().contains(text), () -> "expected <" + text + "> from " + this);
    return this;
  }

  /** Standard output, then standard error. */
  public String output() {
    return out + err;
  }

  @Override
  public String toString() {
    return String.join(" ", command) + "\nstatus " + status + "\n" + output();
  }

  private static String read(Path file) throws IOException {
    return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
  }
}
