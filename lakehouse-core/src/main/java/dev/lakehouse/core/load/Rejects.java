package dev.lakehouse.core.load;

import dev.lakehouse.AlreadyExistsException;
import dev.lakehouse.core.access.Act;
import dev.lakehouse.core.commit.Tables;
import dev.lakehouse.core.commit.Transaction;
import dev.lakehouse.core.commit.WriteOptions;
import dev.lakehouse.core.mapping.JavaSchema;
import dev.lakehouse.core.text.BadRow;
import dev.lakehouse.core.write.Target;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** Where the bad rows of one attempt go: into a table, or else into an error. */
final class Rejects {
    private static final int CHARS_PER_WRITE = 16 << 20;

    private final Load load;
    private final @Nullable TableIdentifier table;
    private final List<Reject> waiting = new ArrayList<>();
    private long waitingChars;
    private long count;

    record Reject(String tableName, String file, long line, String reason, String text, Instant rejectedAt) {}

    Rejects(Load load, @Nullable TableIdentifier table) {
        this.load = load;
        this.table = table;
    }

    long count() {
        return count;
    }

    void add(BadRow row, Transaction transaction) {
        if (table == null) {
            throw row.toError();
        }
        count++;
        waiting.add(
                new Reject(load.name().toString(), row.file(), row.line(), row.reason(), row.text(), Instant.now()));
        waitingChars += row.text().length() + row.reason().length() + 100;
        if (waitingChars > Math.min(CHARS_PER_WRITE, load.writes().workers().memory() / 16)) {
            flush(transaction);
        }
    }

    /** The table is made even for no rows, so that a query of it always works. */
    void flush(Transaction transaction) {
        if (table == null) {
            return;
        }
        Tables tables = load.tables();
        try {
            if (!tables.exists(table)) {
                load.guard()
                        .creating(tables.proposed(
                                table,
                                JavaSchema.of(Reject.class),
                                PartitionSpec.unpartitioned(),
                                SortOrder.unsorted(),
                                Map.of()))
                        .edit("create " + table, created -> {});
            }
        } catch (AlreadyExistsException createdMeanwhile) {
            // That one will do.
        }
        if (!waiting.isEmpty()) {
            Target target = new Target(
                    load.writes(), load.guard().open(Act.APPEND, transaction.version(table)), WriteOptions.PLAIN);
            target.append("reject into", load.writes().rows().mappers().toBatches(target.schema(), waiting));
        }
        waiting.clear();
        waitingChars = 0;
    }
}
