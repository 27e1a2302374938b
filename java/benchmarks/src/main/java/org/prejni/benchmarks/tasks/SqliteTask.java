package org.prejni.benchmarks.tasks;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;

/** Has a table of the records, in memory. */
abstract class SqliteTask implements Task {
  final Connection connection;

  SqliteTask() throws SQLException {
    connection = DriverManager.getConnection("jdbc:sqlite::memory:");
    try (Statement create = connection.createStatement()) {
      create.execute("create table log(id integer primary key, name text, body text, cost real)");
    }
    try (PreparedStatement insert =
        connection.prepareStatement("insert into log values(?,?,?,?)")) {
      for (int id = 0; id < Records.COUNT; id++) {
        insert.setInt(1, id);
        insert.setString(2, "user" + id);
        insert.setString(3, Records.text(id));
        insert.setDouble(4, id / 4.0);
        insert.execute();
      }
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
