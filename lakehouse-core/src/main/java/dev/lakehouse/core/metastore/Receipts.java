package dev.lakehouse.core.metastore;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the requests that came with an idempotency key. A change and its receipt are stored in one transaction, so no crash leaves one
 * without the other, and of two requests with one key only the first changes anything.
 */
public final class Receipts {
    private final Database database;
    private final String catalog;

    /**
     * How a request ended.
     *
     * @param fingerprint tells the request from others that might be sent with its key
     * @param refusal the reply, if the request was refused
     * @param outcome what its transaction returned, if it had one
     */
    public record Receipt(
            String fingerprint,
            @Nullable String refusal,
            @Nullable String outcome) {}

    /** One try at a request. */
    public final class Attempt {
        private final String key;
        private final String fingerprint;
        private boolean signed;
        private boolean repeated;

        private Attempt(String key, String fingerprint) {
            this.key = key;
            this.fingerprint = fingerprint;
        }

        /** Runs work on this thread. Its one change to the metastore fails if the key has a receipt, and otherwise leaves one. */
        public <T> T run(Supplier<T> work) {
            return database.withSignature(this::sign, work);
        }

        private void sign(Sql sql, String outcome) throws SQLException {
            signed = insert(sql, new Receipt(fingerprint, null, outcome));
            repeated = !signed;
            if (repeated) {
                throw new IllegalStateException("The request has been answered before.");
            }
        }

        /** Tells whether the work got as far as its change, and the key was new. */
        public boolean isSigned() {
            return signed;
        }

        /** Tells whether the work got as far as its change, and the key was not new. */
        public boolean isRepeated() {
            return repeated;
        }

        /** Leaves the receipt of a request that changed nothing, or returns the one that was there first. */
        public Optional<Receipt> settle(@Nullable String refusal) {
            return database.write(
                    sql -> insert(sql, new Receipt(fingerprint, refusal, null)) ? Optional.empty() : find(sql, key));
        }

        private boolean insert(Sql sql, Receipt receipt) throws SQLException {
            return sql.update(
                            "INSERT INTO $.lakehouse_receipts VALUES (?, ?, ?, ?, ?, @now) ON CONFLICT DO NOTHING",
                            catalog,
                            key,
                            receipt.fingerprint(),
                            receipt.refusal(),
                            receipt.outcome())
                    == 1;
        }
    }

    public Receipts(Database database, String catalog) {
        this.database = database;
        this.catalog = catalog;
    }

    public Attempt attempt(String key, String fingerprint) {
        return new Attempt(key, fingerprint);
    }

    public Optional<Receipt> find(String key) {
        return database.read(sql -> find(sql, key));
    }

    private Optional<Receipt> find(Sql sql, String key) throws SQLException {
        return sql
                .rows(
                        "SELECT fingerprint, refusal, outcome FROM $.lakehouse_receipts WHERE catalog_name = ? AND request_key = ?",
                        catalog,
                        key)
                .stream()
                .findFirst()
                .map(row -> new Receipt(row.get(0), row.get(1), row.get(2)));
    }

    public void forgetOlderThan(Duration age) {
        database.write(sql -> sql.update(
                "DELETE FROM $.lakehouse_receipts WHERE catalog_name = ? AND made_at < @now - CAST(? AS BIGINT)",
                catalog,
                String.valueOf(age.toMillis())));
    }
}
