package dev.lakehouse.examples;

import dev.lakehouse.Lakehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file as a spreadsheet saved it becomes a typed table, ready for SQL. */
public final class SqlOverCsv {
    private SqlOverCsv() {}

    /** Takes the folder of a new lakehouse. */
    public static void main(String[] args) throws IOException {
        try (Lakehouse lake = Lakehouse.local(Path.of(args[0]))) {
            lake.load("raw.sales", Files.writeString(Path.of(args[0], "sales.csv"), """
                    Day;Shop;Total
                    30.03.2026;00501;1.200,50
                    31.03.2026;00501;99,50
                    """));

            lake.sql("select shop, max(day) as last_day, sum(total) as total from raw.sales group by shop")
                    .show();
        }
    }
}
