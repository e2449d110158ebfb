package dev.lakehouse.core.metastore;

import dev.lakehouse.UnsupportedFeatureException;
import java.sql.SQLException;
import java.util.List;

/** Brings the metastore's SQL tables to the version that this release uses. */
final class Migrations {
    /**
     * The statements that lead to the next version.
     *
     * @param locksOutOlderReleases whether releases that do not know this step can no longer use the metastore
     */
    record Step(boolean locksOutOlderReleases, List<String> statements) {}

    /** Steps are only ever added. A metastore's version is the number of them that it has had. */
    static final Migrations CURRENT = new Migrations(List.of(
            new Step(false, List.of("""
            CREATE TABLE $.lakehouse_catalogs (
                catalog_name VARCHAR(255) NOT NULL PRIMARY KEY,
                warehouse TEXT NOT NULL,
                metastore_file TEXT)""", """
            CREATE TABLE $.lakehouse_borrowed_tables (
                catalog_name VARCHAR(255) NOT NULL,
                table_key TEXT NOT NULL,
                PRIMARY KEY (catalog_name, table_key))""")),
            new Step(false, List.of("""
            CREATE TABLE $.lakehouse_jobs (
              catalog_name VARCHAR(255) NOT NULL,
              job_id BIGINT NOT NULL,
              table_name TEXT NOT NULL,
              table_key TEXT NOT NULL,
              operation TEXT NOT NULL,
              request TEXT,
              state TEXT NOT NULL,
              attempts INTEGER NOT NULL,
              submitted_at BIGINT NOT NULL,
              due_at BIGINT NOT NULL,
              started_at BIGINT,
              ended_at BIGINT,
              claim TEXT,
              cancelling INTEGER NOT NULL,
              error TEXT,
              result TEXT,
              PRIMARY KEY (catalog_name, job_id),
              UNIQUE (catalog_name, state, job_id),
              UNIQUE (catalog_name, table_key, operation, job_id))""", """
            CREATE TABLE $.lakehouse_reservations (
              catalog_name VARCHAR(255) NOT NULL,
              table_key TEXT NOT NULL,
              holder TEXT NOT NULL,
              ends_at BIGINT NOT NULL,
              PRIMARY KEY (catalog_name, table_key))""")),
            new Step(false, List.of("""
            CREATE TABLE $.lakehouse_principals (
              catalog_name VARCHAR(255) NOT NULL,
              principal TEXT NOT NULL,
              PRIMARY KEY (catalog_name, principal))""", """
            CREATE TABLE $.lakehouse_tokens (
              catalog_name VARCHAR(255) NOT NULL,
              token_hash TEXT NOT NULL,
              principal TEXT NOT NULL,
              ends_at BIGINT,
              PRIMARY KEY (catalog_name, token_hash),
              UNIQUE (catalog_name, principal, token_hash))""", """
            CREATE TABLE $.lakehouse_receipts (
              catalog_name VARCHAR(255) NOT NULL,
              request_key TEXT NOT NULL,
              fingerprint TEXT NOT NULL,
              refusal TEXT,
              outcome TEXT,
              made_at BIGINT NOT NULL,
              PRIMARY KEY (catalog_name, request_key))""")),
            new Step(false, List.of("""
            CREATE TABLE $.lakehouse_rules (
              catalog_name VARCHAR(255) NOT NULL,
              kind TEXT NOT NULL,
              subject TEXT NOT NULL,
              object TEXT NOT NULL,
              detail TEXT NOT NULL,
              content TEXT NOT NULL,
              PRIMARY KEY (catalog_name, kind, subject, object, detail))""", """
            CREATE TABLE $.lakehouse_audit (
              catalog_name VARCHAR(255) NOT NULL,
              happened_at BIGINT NOT NULL,
              entry_id TEXT NOT NULL,
              principal TEXT NOT NULL,
              action TEXT NOT NULL,
              object TEXT NOT NULL,
              allowed INTEGER NOT NULL,
              times BIGINT NOT NULL,
              PRIMARY KEY (catalog_name, happened_at, entry_id))"""))));

    private static final List<String> BASE_TABLES = List.of(
            """
            CREATE TABLE IF NOT EXISTS $.iceberg_tables (
                catalog_name VARCHAR(255) NOT NULL,
                table_namespace VARCHAR(255) NOT NULL,
                table_name VARCHAR(255) NOT NULL,
                metadata_location VARCHAR(1000),
                previous_metadata_location VARCHAR(1000),
                PRIMARY KEY (catalog_name, table_namespace, table_name))""",
            """
            CREATE TABLE IF NOT EXISTS $.iceberg_namespace_properties (
                catalog_name VARCHAR(255) NOT NULL,
                namespace VARCHAR(255) NOT NULL,
                property_key VARCHAR(255),
                property_value VARCHAR(1000),
                PRIMARY KEY (catalog_name, namespace, property_key))""",
            "CREATE TABLE IF NOT EXISTS $.lakehouse_migrations (version INTEGER NOT NULL PRIMARY KEY, locks_out_older INTEGER NOT NULL)");

    private final List<Step> steps;

    Migrations(List<Step> steps) {
        this.steps = steps;
    }

    List<Step> steps() {
        return steps;
    }

    /** Migrates if there is need, so that an account without the right to create tables can open a current metastore. */
    void apply(Database database, boolean mayLockOutOlderReleases) {
        if (database.read(this::version) >= steps.size() || database.isReadOnly()) {
            return;
        }
        database.writeAlone(sql -> {
            // Another process may have migrated while this one waited for the lock.
            int version = version(sql);
            if (version == 0) {
                createBaseTables(sql);
            }
            for (int next = version + 1; next <= steps.size(); next++) {
                Step step = steps.get(next - 1);
                if (step.locksOutOlderReleases() && version > 0 && !mayLockOutOlderReleases) {
                    throw new UnsupportedFeatureException(
                            "The metastore has version " + version + ", and this release needs version " + next
                                    + ", which older releases cannot open. Once none of them is in use, open it with builder().upgradeMetastore().");
                }
                for (String statement : step.statements()) {
                    sql.update(statement);
                }
                sql.update(
                        "INSERT INTO $.lakehouse_migrations VALUES (CAST(? AS INTEGER), CAST(? AS INTEGER))",
                        String.valueOf(next),
                        step.locksOutOlderReleases() ? "1" : "0");
            }
            return true;
        });
    }

    private int version(Sql sql) throws SQLException {
        int version = 0;
        for (List<String> applied : sql.columns("lakehouse_migrations").isEmpty()
                ? List.<List<String>>of()
                : sql.rows("SELECT version, locks_out_older FROM $.lakehouse_migrations ORDER BY version")) {
            version = Integer.parseInt(applied.get(0));
            if (version > steps.size() && applied.get(1).equals("1")) {
                throw new UnsupportedFeatureException(
                        "A newer release of Lakehouse has upgraded the metastore to version " + version
                                + ", and this one knows versions up to " + steps.size() + ". Use the newer release.");
            }
        }
        return version;
    }

    /** A catalog that Iceberg or PyIceberg made may have these tables already, with or without the column for views. */
    private static void createBaseTables(Sql sql) throws SQLException {
        sql.createSchema();
        for (String table : BASE_TABLES) {
            sql.update(table);
        }
        if (!sql.columns("iceberg_tables").contains("iceberg_type")) {
            sql.update("ALTER TABLE $.iceberg_tables ADD COLUMN iceberg_type VARCHAR(5)");
        }
    }
}
