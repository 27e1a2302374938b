package org.prejni.benchmarks.tasks;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Reads the table's strings and numbers, a page at a time. */
public final class SqliteRowsTask extends SqliteTask {
  private static final int PAGE = 100;

  public SqliteRowsTask() throws SQLException {}

  @Override
  public long run() throws SQLException {
    long sum = 0;
    try (PreparedStatement query =
        connection.prepareStatement("select * from log where id >= ? limit " + PAGE)) {
      for (int first = 0; first < Records.COUNT; first += PAGE) {
        query.setInt(1, first);
        try (ResultSet rows = query.executeQuery()) {
          while (rows.next()) {
            sum = sum * 31 + rows.getInt(1) + rows.getString(2).hashCode();
            sum += rows.getString(3).length() + (long) rows.getDouble(4);
          }
        }
      }
    }
    return sum;
  }
}
