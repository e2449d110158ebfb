package dev.lakehouse.core.metastore;

import dev.lakehouse.Governance.AuditEntry;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.column.Display;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The audit trail of one catalog. Times are microseconds, by the clock of the process that decided. */
public final class AuditTable {
    private static final int PAGE_SIZE = 1000;

    private final Database database;
    private final String catalog;

    /** {@code next} asks for the following page, and is null on the last. */
    public record Page(List<AuditEntry> entries, @Nullable String next) {}

    public AuditTable(Database database, String catalog) {
        this.database = database;
        this.catalog = catalog;
    }

    public void add(List<AuditEntry> entries) {
        String batch = UUID.randomUUID().toString();
        database.write(sql -> {
            int number = 0;
            for (AuditEntry entry : entries) {
                sql.update(
                        "INSERT INTO $.lakehouse_audit VALUES (?, CAST(? AS BIGINT), ?, ?, ?, ?, CAST(? AS INTEGER), CAST(? AS BIGINT))",
                        catalog,
                        micros(entry.at()),
                        batch + HexFormat.of().toHexDigits(number++),
                        entry.principal(),
                        entry.action(),
                        entry.object(),
                        entry.allowed() ? "1" : "0",
                        String.valueOf(entry.times()));
            }
            return true;
        });
    }

    /** The first page has the empty token. */
    public Page page(String token) {
        if (!token.matches("(-?\\d{1,18}_[\\w-]+)?")) {
            throw new InvalidInputException(
                    "The page token " + Display.brief(token) + " is not one of the audit trail.");
        }
        String[] after = (token.isEmpty() ? Long.MIN_VALUE + "_" : token).split("_", 2);
        List<List<String>> rows =
                database.read(sql -> sql.rows("""
                SELECT happened_at, entry_id, principal, action, object, allowed, times FROM $.lakehouse_audit
                WHERE catalog_name = ? AND (happened_at, entry_id) > (CAST(? AS BIGINT), ?)
                ORDER BY happened_at, entry_id LIMIT CAST(? AS INTEGER)""", catalog, after[0], after[1], String.valueOf(PAGE_SIZE)));
        return new Page(
                rows.stream()
                        .map(row -> new AuditEntry(
                                Instant.EPOCH.plus(Long.parseLong(row.get(0)), ChronoUnit.MICROS),
                                row.get(2),
                                row.get(3),
                                row.get(4),
                                row.get(5).equals("1"),
                                Long.parseLong(row.get(6))))
                        .toList(),
                rows.size() < PAGE_SIZE
                        ? null
                        : String.join("_", rows.get(PAGE_SIZE - 1).subList(0, 2)));
    }

    public void deleteBefore(Instant time) {
        database.write(sql -> sql.update(
                "DELETE FROM $.lakehouse_audit WHERE catalog_name = ? AND happened_at < CAST(? AS BIGINT)",
                catalog,
                micros(time)));
    }

    private static String micros(Instant time) {
        return String.valueOf(TimeUnit.MICROSECONDS.convert(Duration.between(Instant.EPOCH, time)));
    }
}
