package org.prejni.benchmarks.tasks;

import java.nio.charset.StandardCharsets;

/** The tasks' data: lines of a web server's log, in JSON, of about 90 bytes each. */
final class Records {
  /** How many a database holds. */
  static final int COUNT = 5000;

  private Records() {}

  static String text(int id) {
    return "{\"id\":%s,\"user\":\"user%s\",\"path\":\"/api/v1/items/%s\",\"tags\":[\"a\",\"b%s\"],\"ms\":%s,\"ok\":true}"
        .formatted(id, id * 7919 % 1000, id * 31 % 977, id % 7, id % 113);
  }

  static byte[] bytes(int id) {
    return text(id).getBytes(StandardCharsets.US_ASCII);
  }
}
