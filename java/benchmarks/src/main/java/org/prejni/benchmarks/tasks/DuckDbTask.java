package org.prejni.benchmarks.tasks;

import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** Appends the records to a new table and reads them back, all on the caller's thread. */
public final class DuckDbTask implements Task {
  private final List<String> records =
      IntStream.range(0, Records.COUNT).mapToObj(Records::text).toList();
  private final DuckDBConnection connection;

  public DuckDbTask() throws SQLException {
    connection = (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:");
    execute("set threads = 1; set autoinstall_known_extensions = false");
  }

  @Override
  public long run() throws SQLException {
    execute("create or replace table log(id int, body varchar, cost double)");
    try (DuckDBAppender appender = connection.createAppender("main", "log")) {
      for (int id = 0; id < records.size(); id++) {
        appender.beginRow();
        appender.append(id);
        appender.append(records.get(id));
        appender.append(id / 4.0);
        appender.endRow();
      }
    }
    long sum = 0;
    try (Statement query = connection.createStatement();
        ResultSet rows = query.executeQuery("select * from log")) {
      while (rows.next()) {
        sum = sum * 31 + rows.getInt(1) + rows.getString(2).length() + (long) rows.getDouble(3);
      }
    }
    return sum;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
