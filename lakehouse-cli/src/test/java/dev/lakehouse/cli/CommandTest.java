package dev.lakehouse.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lakehouse.Lakehouse;
import dev.lakehouse.core.flow.Failures;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.util.JsonUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class CommandTest {
    private final Map<String, String> variables = new HashMap<>();

    @TempDir
    Path folder;

    /** One run of a command, in this JVM. */
    private final class Run implements AutoCloseable {
        private final ByteArrayOutputStream out = new ByteArrayOutputStream();
        private final ByteArrayOutputStream err = new ByteArrayOutputStream();
        private final FutureTask<Integer> status;
        private final Thread thread;

        Run(String... arguments) {
            status = new FutureTask<>(() -> new Shell(
                            new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8), variables::get)
                    .run(arguments));
            thread = new Thread(status);
            thread.start();
        }

        String ok() {
            assertThat(Failures.await(status)).as(err.toString(UTF_8)).isZero();
            assertThat(err.toString(UTF_8)).isEmpty();
            return out.toString(UTF_8);
        }

        String error(int expected) {
            assertThat(Failures.await(status)).isEqualTo(expected);
            assertThat(out.toString(UTF_8)).isEmpty();
            assertThat(err.toString(UTF_8)).doesNotContain("Exception", "\tat ");
            return err.toString(UTF_8);
        }

        /** Returns the errors of a command that went on after them, and checks what it printed besides. */
        String partly(String... printed) {
            assertThat(Failures.await(status)).isOne();
            assertThat(out.toString(UTF_8)).contains(printed);
            return err.toString(UTF_8);
        }

        /** Waits for the line that a lasting command prints once it is ready, and returns all so far. */
        String started(String word) {
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> status.isDone() || out.toString(UTF_8).matches("(?s).*" + word + ".*\n"));
            assertThat(status.isDone()).as(err.toString(UTF_8)).isFalse();
            return out.toString(UTF_8);
        }

        @Override
        public void close() {
            thread.interrupt();
            ok();
        }
    }

    private Run on(Object lake, String... arguments) {
        return new Run(Stream.concat(Stream.of("--lake", lake.toString()), Stream.of(arguments))
                .toArray(String[]::new));
    }

    private Run run(String... arguments) {
        return on(folder.resolve("lake"), arguments);
    }

    private String file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text).toString();
    }

    private void loadPeople() throws IOException {
        run("load", "crm.people", file("a.csv", "id,name\n1,Zo\u00eb\n"), file("b.csv", "id,name\n2,\"Bo, Jr\"\n"))
                .ok();
    }

    @Test
    void plansATableAndAppliesWhatIsAllowed() throws IOException {
        String both = file("both.yaml", "name: a.b\ncolumns: [{name: id, type: long}, {name: fax, type: string}]");
        String one = file("one.yaml", "name: a.b\ncolumns: [{name: id, type: long}]");

        assertThat(run("plan", both, "--apply").ok()).contains("create the table", "Applied.");
        assertThat(run("plan", one).ok()).contains("drop column fax [needs drop:fax]");
        assertThat(run("plan", one, "--apply", "--allow", "drop:fax").ok()).contains("Applied.");
        assertThat(run("plan", one).ok()).contains("is as defined");
    }

    private void guard(String table) {
        try (Lakehouse lake = Lakehouse.local(folder.resolve("lake"))) {
            lake.iceberg()
                    .loadTable(TableIdentifier.parse(table))
                    .updateProperties()
                    .set("gc.enabled", "false")
                    .commit();
        }
    }

    private long parquetFiles() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(".parquet")).count();
        }
    }

    @Test
    void filesAreLoadedAndQueriedInEachFormat() throws IOException {
        loadPeople();
        String query = "-- everyone\nselect * from crm.people order by id";

        assertThat(run("tables").ok()).isEqualTo("crm.people\n");
        assertThat(run("sql", query).ok()).contains("|  1 | Zo\u00eb    |", "2 rows");
        assertThat(run("sql", query, "--format", "csv").ok()).isEqualTo("id,name\r\n1,Zo\u00eb\r\n2,\"Bo, Jr\"\r\n");
        assertThat(run("sql", "--format=JSON", query).ok())
                .isEqualTo("[\n{\"id\":1,\"name\":\"Zo\u00eb\"},\n{\"id\":2,\"name\":\"Bo, Jr\"}\n]\n");
        assertThat(run("sql", "--format=json", query + " limit 0").ok()).isEqualTo("[\n]\n");
        assertThat(JsonUtil.mapper()
                        .readTree(run("sql", "--format=json", "select * from range(100000)")
                                .ok()))
                .hasSize(100_000);
        assertThat(run("check").ok()).contains("metastore: ok", "delete: ok");
    }

    @Test
    void aFormulaIsPrintedOnlyInTheFormThatIsAskedFor() {
        String query = "select '=1+1' as text";

        assertThat(run("sql", query, "--format=csv").error(1)).contains("--format spreadsheet-csv", "--format raw-csv");
        assertThat(run("sql", query, "--format=raw-csv").ok()).isEqualTo("text\r\n=1+1\r\n");
        assertThat(run("sql", query, "--format=spreadsheet-csv").ok()).endsWith("\r\n'=1+1\r\n");
    }

    @Test
    void adviceNamesTheOptionThatHelps() throws IOException {
        String days = file("days.csv", "day,zip\n01/02/2026,10115\n");

        assertThat(run("load", "a.days", days).error(1))
                .contains("--date-format \"")
                .doesNotContain("dateFormat");
        assertThat(run("load", "a.days", days, "--date-format", "dd/MM/yyyy", "--column-type", "zip=string")
                        .ok())
                .startsWith("Loaded 1 rows into a.days.");
        assertThat(run("sql", "--format=json", "from a.days").ok())
                .contains("{\"day\":\"2026-02-01\",\"zip\":\"10115\"}");
    }

    @Test
    void aMistakeIsOneMessageAndLeavesNothing() {
        assertThat(run("tables").error(1))
                .startsWith("There is no lakehouse in")
                .hasLineCount(1);
        assertThat(run("maintain", "--expire-snapshots", "week").error(2))
                .contains("7d", "lakehouse maintain --help")
                .hasLineCount(1);
        assertThat(run("tabels").error(2)).hasLineCount(1);
        assertThat(run("sql", "insert into a.t values ('\uFFFD')").error(2)).contains("UTF-8");
        assertThat(new Run().error(2)).hasLineCount(1);
        assertThat(new Run("tables").error(1)).contains("--lake");
        assertThat(on("s3://bucket/lake", "check").error(1)).contains("manifest");
        assertThat(on(folder.resolve("absent.yaml"), "apply").error(1)).contains("absent.yaml");
        assertThat(folder).isEmptyDirectory();
        assertThat(run("sql", "select * from no.such").error(1)).contains("no.such");
        assertThat(run("load", "a.t", folder + "/absent.csv").error(1))
                .contains("absent.csv")
                .hasLineCount(1);
        assertThat(new Run("load", "--help").ok()).contains("--lake", "--date-format");
    }

    @Test
    void deletingAManifestKeepsTheDataUnlessToldOtherwise() throws IOException {
        variables.put("HOME_OF_LAKE", folder.resolve("lake").toString());
        String manifest = file("lake.yaml", """
                name: crm
                version: v1alpha
                type: lakehouse
                spec:
                  iceberg:
                    metastore: {type: sqlite, sqlite: {path: "${HOME_OF_LAKE}/catalog.db"}}
                    storage: {type: local, local: {path: "${HOME_OF_LAKE}/warehouse"}}
                """);

        assertThat(new Run("get", manifest).error(1)).contains("no metastore");
        assertThat(new Run("apply", "-f", manifest).ok()).contains("tables: 0");
        loadPeople();
        run("sql", "create view crm.names as select name from crm.people").ok();
        run("principals", "create", "etl").ok();
        assertThat(on(manifest, "get").ok()).contains("tables: 1", "views: 1", "warehouse: file://" + folder);

        assertThat(new Run("delete", manifest).ok()).contains("kept: 1");
        assertThat(new Run("get", manifest).error(1)).contains("was deleted");
        assertThat(new Run("apply", manifest).ok()).contains("tables: 1");
        assertThat(on(manifest, "sql", "--format=csv", "select count(*) n from crm.names")
                        .ok())
                .isEqualTo("n\r\n2\r\n");
        assertThat(run("principals").ok()).isEmpty();

        assertThat(new Run("delete", manifest, "--purge").ok()).contains("purged: 1");
        assertThat(parquetFiles()).isZero();
        assertThat(new Run("apply", manifest).ok()).contains("namespaces: 0");
    }

    @Test
    void maintenanceDiscardsHistoryOnlyWhenAsked() throws IOException {
        loadPeople();
        loadPeople();
        long before = parquetFiles();

        assertThat(run("maintain").ok()).startsWith("crm.people compact: ").contains("filesAdded=1");
        assertThat(run("maintain", "--expire-snapshots", "0s", "--dry-run").ok())
                .contains("would give", "snapshots=2");
        assertThat(parquetFiles()).isEqualTo(before + 1);
        run("maintain", "crm.people", "--expire-snapshots", "0s", "--remove-orphans")
                .ok();
        assertThat(parquetFiles()).isEqualTo(1);
    }

    @Test
    void maintenanceGoesOnAfterAFailureAndFailsAtTheEnd() throws IOException {
        loadPeople();
        loadPeople();
        run("load", "a.guarded", file("g.csv", "id\n1\n")).ok();
        guard("a.guarded");

        assertThat(run("maintain", "--expire-snapshots", "0s", "--compact")
                        .partly("a.guarded compact: ", "crm.people expire-snapshots: ", "snapshots=2"))
                .startsWith("a.guarded expire-snapshots: ")
                .contains("gc.enabled", "failed for 1 of 2 tables")
                .hasLineCount(2);
        assertThat(run("maintain", "no.such", "a.guarded", "crm.people", "--expire-snapshots", "7d", "--remove-orphans")
                        .partly("crm.people remove-orphans: "))
                .contains("no.such: ", "a.guarded expire-snapshots: ", "a.guarded remove-orphans: ", "2 of 3");
    }

    @Test
    void aDryRunSaysWhatThereIsToMerge() throws IOException {
        run("sql", "create table a.t as select 1 id").ok();
        run("sql", "insert into a.t values (2)").ok();

        assertThat(run("maintain", "--dry-run", "--compact", "--rewrite-manifests")
                        .ok())
                .contains("compact: would merge small files", "Data files: 2, small ones: 2", "Manifests: 2");
        assertThat(parquetFiles()).isEqualTo(2);
    }

    @Test
    void aPurgeNamesTheTablesWhoseFilesItKept() throws IOException {
        loadPeople();
        run("sql", "create table a.guarded as select 1 id").ok();
        guard("a.guarded");
        run("delete").ok();

        String report = run("delete", "--purge").ok();

        assertThat(report)
                .contains("purged: 1.", "files kept: 1.", "a.guarded in file://" + folder, "gc.enabled")
                .doesNotContain("crm.people");
        assertThat(parquetFiles()).isOne();
        assertThat(run("delete", "--purge").error(1)).contains("was deleted");
    }

    @Test
    void aBadOutputOptionStopsAStatementBeforeItRuns() {
        run("sql", "create table a.t as select 1 id").ok();

        for (String option : List.of("--max-rows=-1", "--max-rows=many", "--max-rows=9999999999", "--format=xml")) {
            assertThat(run("sql", "insert into a.t values (2)", option).error(2))
                    .hasLineCount(1);
        }
        assertThat(run("sql", "insert into a.t values (2)", "--max-rows", "-1").error(2))
                .contains("--max-rows");
        assertThat(run("sql", "--format=csv", "from a.t").ok()).isEqualTo("id\r\n1\r\n");
    }

    @Test
    void aMistypedPathCreatesNothing() {
        for (String command : List.of("check", "worker", "get", "delete", "maintain", "principals", "jobs")) {
            assertThat(run(command).error(1)).contains("no lakehouse");
        }
        for (String command : List.of("check", "get", "delete")) {
            assertThat(on(folder, command).error(1)).contains("no lakehouse");
        }
        for (String command : List.of("apply", "get", "delete")) {
            assertThat(new Run(command, folder + "/typo3.json").error(1)).contains("no manifest", "typo3.json");
            assertThat(new Run(command, "-f", folder + "/typo").error(1)).contains("no manifest");
            assertThat(new Run(command, folder.toString()).error(1)).contains("is a folder");
        }
        assertThat(on(folder.resolve("typo3.json"), "apply").error(1)).contains("typo3.json");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aManifestThatWasNeverAppliedIsNotSetUpByDeletingOrMaintainingIt() throws IOException {
        String manifest = file("lake.yaml", """
                name: crm
                version: v1alpha
                type: lakehouse
                spec: {iceberg: {metastore: {type: sqlite}, storage: {type: local}}}
                """);

        for (String command : List.of("delete", "delete --purge", "maintain", "principals", "jobs 1 --cancel")) {
            assertThat(on(manifest, command.split(" ", -1)).error(1)).contains("no metastore");
        }
        assertThat(folder.toFile().list()).containsExactly("lake.yaml");
        new Run("apply", manifest).ok();
        new Run("delete", manifest).ok();
        assertThat(new Run("delete", manifest).error(1)).contains("was deleted");
    }

    @Test
    void anErrorQuotesTheUsersTextUnchanged() throws IOException {
        run("sql", "create table a.t as select 1 id").ok();

        for (String text : List.of("format(x)", "ExportFormat.CSV", "a skipLines(2)", "a format(...)")) {
            assertThat(run("sql", "select cast('" + text + "' as int)").error(1))
                    .contains("'" + text + "'");
            assertThat(run("load", "a.t", file("bad.csv", "id\n" + text + "\n")).error(1))
                    .contains("'" + text + "'", "--rejects-to sets");
        }
        assertThat(run("load", "a.t", folder + "/my format(1).csv").error(1)).contains("my format(1).csv");
        assertThat(run("sql", "from read_csv('" + file("n.csv", "id\n1\n") + "')")
                        .error(1))
                .contains("--allow-reading")
                .doesNotContain("Compute");
    }

    @Test
    void aTabCanBeTypedAsBackslashAndT() throws IOException {
        String tabs = file("tabs.csv", "id\tname\n1\tBo, Jr\n");

        run("load", "a.t", tabs, "--separator", "\\t").ok();

        assertThat(run("sql", "--format=json", "from a.t").ok()).contains("{\"id\":1,\"name\":\"Bo, Jr\"}");
        assertThat(run("load", "a.t", tabs, "--separator", "ab").error(2)).contains("single character");
    }

    @Test
    void jobsWaitForAWorker() throws IOException {
        loadPeople();

        assertThat(run("maintain", "--compact", "--rewrite-manifests", "--submit")
                        .ok())
                .contains("job 1", "job 2");
        assertThat(run("jobs", "2", "--cancel").ok()).contains("state: CANCELLED");
        assertThat(run("jobs", "--format=csv").ok()).contains("1,crm.people,compact,QUEUED,0");
        try (Run worker = run("worker")) {
            worker.started("Running");
            assertThat(run("jobs", "1", "--wait").ok()).contains("state: SUCCEEDED", "commits=");
            run("maintain", "--submit").ok();
            assertThat(run("jobs", "3", "--wait").ok()).contains("state: SUCCEEDED");
        }
        assertThat(run("jobs", "2", "--wait").error(1)).contains("cancelled");
    }

    @Test
    void aServerPrintsItsTokenOnceAndADepotWorksThroughIt() throws IOException {
        loadPeople();
        String depot = file("depot.yaml", """
                name: crm
                version: v2alpha
                type: depot
                depot:
                  type: lakehouse
                  spec: {storageType: local, local: {path: lake/warehouse}, metastoreUrl: "${URL}"}
                  secrets: [{id: login}]
                ---
                {name: login, version: v2alpha, type: secret, secret: {data: {token: "${TOKEN}"}}}
                """);
        Function<String, String> lastWord = line -> line.strip().replaceFirst("(?s).* ", "");

        try (Run first = run("serve", "--port", "0")) {
            variables.put(
                    "TOKEN",
                    lastWord.apply(first.started("Serving").lines().findFirst().orElseThrow()));
        }
        try (Run second = run("serve", "--port", "0", "--path", "/crm")) {
            assertThat(second.started("Serving")).hasLineCount(1).startsWith("Serving at http://127.0.0.1:");
            variables.put("URL", lastWord.apply(second.started("Serving")));
            assertThat(on(depot, "tables").ok()).isEqualTo("crm.people\n");
            on(depot, "maintain", "--submit").ok();
            assertThat(on(depot, "jobs", "1", "--wait").ok()).contains("SUCCEEDED");
            assertThat(on(depot, "worker").error(1)).contains("server");
            assertThat(on(depot, "delete").ok()).contains("nothing was deleted");
            assertThat(on(depot, "delete", "--purge").error(1)).contains("cannot purge");
        }
        variables.put(ServeCommand.ADMIN_TOKEN, "from-the-environment\n");
        try (Run third = run("serve", "--port", "0")) {
            assertThat(third.started("Serving")).doesNotContain("from-the-environment");
            variables.put("URL", lastWord.apply(third.started("Serving")));
            assertThat(on(depot, "tables").error(1)).contains("token is wrong");
            variables.put("TOKEN", "from-the-environment");
            on(depot, "principals", "create", "etl").ok();
            on(depot, "rules", "add", "member", "reader", "etl").ok();
            variables.put(
                    "TOKEN", on(depot, "principals", "new-secret", "etl").ok().strip());
            assertThat(on(depot, "apply").ok()).contains("tables: 1");
        }
    }

    @Test
    void rulesAreAddedListedAndRemovedAndLeaveATrail() {
        run("sql", "create table crm.people as select 'a@example.com' as mail, 'EU' as region")
                .ok();
        run("rules", "add", "role", "eu").ok();
        run("rules", "add", "grant", "eu", "read", "namespace:crm").ok();
        run("rules", "add", "row-filter", "eu", "crm.people", "region = 'EU'").ok();
        run("rules", "add", "tag", "crm.people", "mail", "pii").ok();
        run("rules", "remove", "grant", "eu", "read", "namespace:crm").ok();

        assertThat(run("rules").ok())
                .contains("role\teu", "row-filter\teu\tcrm.people\tregion = 'EU'")
                .doesNotContain("grant");
        assertThat(run("rules", "add", "grant", "eu", "read").error(1)).contains("[role, privilege, on]");
        assertThat(run("suggest-tags", "crm.people").ok()).isEqualToIgnoringNewLines("tag\tcrm.people\tmail\temail");
        assertThat(run("search", "PII", "--format", "json").ok()).contains("\"column\":\"mail\"");
        assertThat(run("audit", "--format", "csv").ok()).contains("remove a rule");
    }
}
