package org.prejni.benchmarks.tasks;

import java.sql.SQLException;

/** A piece of everyday work with a JNI library. */
public interface Task {
  /** Does the work once, and returns a checksum of all that it read. */
  long run() throws Exception;

  default void close() throws SQLException {}
}
