package dev.lakehouse.examples;

import dev.lakehouse.Lakehouse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** A table of any JDBC database is copied in one line. */
public final class CopyDatabase {
    private CopyDatabase() {}

    /** Takes the folder of a new lakehouse. */
    public static void main(String[] args) throws SQLException {
        try (Lakehouse lake = Lakehouse.local(Path.of(args[0]));
                Connection database = DriverManager.getConnection("jdbc:sqlite::memory:");
                Statement sql = database.createStatement()) {
            sql.execute("create table people (id integer, name text)");
            sql.execute("insert into people values (1, 'ada'), (2, 'bob')");

            lake.newTable("crm.people").createFrom(lake.rows(sql.executeQuery("select * from people")));

            lake.table("crm.people").scan().show();
        }
    }
}
