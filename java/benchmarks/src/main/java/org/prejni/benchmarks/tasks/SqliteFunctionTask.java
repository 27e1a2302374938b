package org.prejni.benchmarks.tasks;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.sqlite.Function;

/** Scans the table with a filter that is written in Java. */
public final class SqliteFunctionTask extends SqliteTask {
  private static final class Shard extends Function {
    @Override
    protected void xFunc() throws SQLException {
      result(Math.floorMod(value_text(0).hashCode(), value_int(1)));
    }
  }

  public SqliteFunctionTask() throws SQLException {
    Function.create(connection, "shard", new Shard());
  }

  @Override
  public long run() throws SQLException {
    try (Statement query = connection.createStatement();
        ResultSet rows = query.executeQuery("select sum(id) from log where shard(name, 16) = 3")) {
      return rows.next() ? rows.getLong(1) : 0;
    }
  }
}
