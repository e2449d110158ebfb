package dev.lakehouse.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehouse.Assignments;
import dev.lakehouse.Compute;
import dev.lakehouse.Filter;
import dev.lakehouse.LakeScan;
import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.LakehouseException;
import dev.lakehouse.Mask;
import dev.lakehouse.PermissionDeniedException;
import dev.lakehouse.Rows;
import dev.lakehouse.Rule;
import dev.lakehouse.core.LakeTest;
import dev.lakehouse.core.storage.LocalPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Plants a marker in hidden rows and masked columns, and tries every way out as a principal who holds every privilege but is restricted. */
class MarkerTest extends LakeTest {
    private static final String MARKER = "zebra";
    private static final String PEOPLE = "hr.people";

    record Address(String city, String street) {}

    record Person(long id, String region, String name, String email, String card, Address address) {}

    /** An error names the value that is no such constant. */
    record Narrow(java.time.DayOfWeek name) {}

    private LakeTable people;
    private Lakehouse ana;
    private long first;

    private static Person seen(long id) {
        return new Person(
                id,
                "EU",
                "name-" + id,
                MARKER + id + "@example.com",
                MARKER + "-000" + id,
                new Address("Oslo", MARKER + " road"));
    }

    private static Person hidden(long id) {
        return new Person(id, MARKER, MARKER, MARKER, MARKER, new Address(MARKER, MARKER));
    }

    @BeforeEach
    void plant() {
        reopen(builder -> builder.compute(Compute.embedded().allowReading(folder)));
        people = lake.newTable(PEOPLE)
                .schema(Person.class)
                .key("id")
                .partitionBy("region")
                .property("write.summary.partition-limit", "10")
                .create();
        first = people.append(List.of(seen(1), seen(2), hidden(3))).snapshotId();
        people.refs().createTag("v1");
        people.refs().createBranch("work");
        people.toBranch("work").append(List.of(seen(4), hidden(5)));
        people.upsert(List.of(hidden(2), seen(6), hidden(7)));
        lake.createView("hr.everyone", "select * from hr.people");
        lake.governance().createPrincipal("ana");
        lake.governance()
                .add(
                        new Rule.Role("eu"),
                        new Rule.Member("eu", "ana"),
                        new Rule.Member(Rule.Role.DATA_ADMIN, "ana"),
                        new Rule.RowFilter("eu", PEOPLE, "region = 'EU'"),
                        new Rule.ColumnMask("eu", PEOPLE, "card", Mask.lastFour()),
                        new Rule.ColumnMask("eu", PEOPLE, "address.street", Mask.nulls()),
                        new Rule.Tag(PEOPLE, "email", "pii"),
                        new Rule.TagMask("eu", "pii", Mask.hash()));
        ana = lake.as("ana");
    }

    private String exported(Rows rows, String name) {
        Path file = folder.resolve(UUID.randomUUID() + name);
        rows.export(file);
        return text(lake.sql("from " + "'" + file + "'"));
    }

    private static String text(Rows rows) {
        return texts(rows).toString();
    }

    private Map<String, Function<Lakehouse, Object>> waysOut() {
        Map<String, Function<Lakehouse, Object>> ways = new LinkedHashMap<>();
        Map<String, Function<LakeTable, Object>> calls = new LinkedHashMap<>();
        calls.put("scan", LakeTable::scan);
        calls.put("objects", table -> table.scan().list(Person.class));
        calls.put("field", table -> table.scan().select("address.street"));
        calls.put("text", table -> table.scan().toText(10) + table.scan().toHtml());
        calls.put("cache", table -> table.scan().cache());
        calls.put("snapshot", table -> table.scan().atSnapshot(first));
        calls.put("time", table -> table.scan().asOf(Instant.now()));
        calls.put("tag", table -> table.scan().atRef("v1"));
        calls.put("branch", table -> table.scan().atRef("work"));
        calls.put("changes", LakeTable::changes);
        calls.put("later changes", table -> table.changes().after(first).key("id"));
        calls.put("csv", table -> exported(table.scan().select("name", "card"), ".csv"));
        calls.put("json", table -> exported(table.scan(), ".jsonl"));
        calls.put("parquet", table -> exported(table.scan(), ".parquet"));
        calls.put("files", table -> table.inspect().files());
        calls.put("partitions", table -> table.inspect().partitions());
        calls.put("manifests", table -> table.inspect().manifests());
        calls.put("summaries", table -> table.inspect().snapshots());
        calls.put("snapshots", table -> table.snapshots() + " " + table.currentSnapshot());
        calls.put("iceberg", table -> table.iceberg().snapshots());
        calls.put("error", table -> table.scan().where("id = 3").list(Narrow.class));
        calls.put("update", table -> {
            List<Object> shown = new ArrayList<>();
            table.update(Filter.all(), Assignments.compute("name", row -> {
                shown.add(row.toMap());
                return row.get("name");
            }));
            return shown;
        });
        calls.put("transaction", table -> {
            List<String> shown = new ArrayList<>();
            table.transaction(inside -> shown.add(text(inside.scan())));
            return shown;
        });
        calls.forEach((name, call) -> ways.put(name, caller -> call.apply(caller.table(PEOPLE))));
        ways.put(
                "catalog",
                caller -> caller.iceberg()
                        .loadTable(TableIdentifier.parse(PEOPLE))
                        .snapshots());
        ways.put("copy", caller -> {
            caller.newTable("hr.copy").createOrReplaceFrom(caller.table(PEOPLE).scan());
            return caller.table("hr.copy").scan();
        });
        Path copy = folder.resolve("people.parquet");
        people.scan().export(copy);
        Path csv = folder.resolve("people.csv");
        people.scan().select("id", "name").export(csv);
        ways.put("load", caller -> {
            caller.load("hr.loaded", copy);
            return caller.table("hr.loaded").scan();
        });
        Stream.of(
                        "from hr.people",
                        "from hr.everyone",
                        "select max(card), max(email), max(address.street), max(name) from hr.people",
                        "with all_rows as (from hr.people) from all_rows",
                        "from hr.people version as of 'work'",
                        "from hr.people.tag_v1",
                        "from hr.people.files",
                        "from hr.people.partitions",
                        "from hr.people.snapshots",
                        "select cast(card as int) from hr.people",
                        "select cast(name as int) from hr.people where id = 7",
                        "select error(name) from hr.people where region <> 'EU'",
                        "from '" + copy + "'",
                        "from read_parquet('" + copy + "')",
                        "from parquet_metadata('" + copy + "')",
                        "from read_text('" + csv + "')",
                        "from read_csv('" + csv + "')")
                .forEach(sql -> ways.put(sql, caller -> caller.sql(sql)));
        return ways;
    }

    private static String outcome(Function<Lakehouse, Object> way, Lakehouse caller) {
        try {
            Object result = way.apply(caller);
            return result instanceof Rows rows ? text(rows) : String.valueOf(result);
        } catch (LakehouseException e) {
            return org.assertj.core.util.Throwables.getStackTrace(e);
        }
    }

    @Test
    void noWayOutShowsTheMarker() {
        SoftAssertions softly = new SoftAssertions();
        waysOut().forEach((name, way) -> {
            // The application goes first, which shows that the way leads to the marker, and fills every cache with it.
            softly.assertThat(outcome(way, lake))
                    .as(name + ", for the application")
                    .contains(MARKER);
            Stream.of("hr.copy", "hr.loaded").forEach(lake::dropTable);
            softly.assertThat(outcome(way, ana)).as(name).doesNotContain(MARKER);
        });
        for (Path file : files(".parquet")) {
            for (String function : List.of("read_parquet", "parquet_metadata", "read_blob")) {
                softly.assertThat(outcome(caller -> caller.sql("from " + function + "('" + file + "')"), ana))
                        .doesNotContain(MARKER);
            }
        }
        softly.assertAll();
    }

    @Test
    void countsFiltersAndPlansKnowOnlyWhatIsSeen() {
        LakeScan scan = ana.table(PEOPLE).scan();

        assertThat(ids(scan)).containsExactlyInAnyOrder(1L, 6L);
        assertThat(List.of(
                        scan.count(),
                        scan.atSnapshot(first).count(),
                        scan.limit(5).count()))
                .containsOnly(2L);
        assertThat(texts(ana.sql("select count(*) as n, max(id) as top from hr.people")))
                .containsExactly("{n=2, top=6}");
        assertThat(scan.where("card = ?", seen(1).card()).count()).isZero();
        assertThat(scan.where("card like 'z%'").count()).isZero();
        assertThat(scan.where("address.street is not null").count()).isZero();
        assertThat(ids(scan.where("card = '****0001'"))).containsExactly(1L);
        assertThat(ana.sql("from hr.people where card = ?", seen(1).card()).count())
                .isZero();
        assertThat(ana.sql("from hr.people where card = '****0006'").count()).isEqualTo(1);
        assertThat(Stream.of("name = 'zebra'", "name = 'zzzzz'", "name = 'name-1'")
                        .map(filter -> scan.where(filter).explain().files())
                        .distinct())
                .hasSize(1);
        assertThat(text(ana.sql("explain from hr.people"))).doesNotContain(MARKER);
    }

    @Test
    void hiddenRowsAndMaskedValuesCannotBeChanged() {
        LakeTable table = ana.table(PEOPLE);

        assertThat(table.delete("id = 3").deletedRows()).isZero();
        assertThat(table.delete("card = ?", seen(1).card()).deletedRows()).isZero();
        assertThatThrownBy(() -> table.upsert(List.of(seen(3)))).isInstanceOf(PermissionDeniedException.class);
        assertThatThrownBy(() -> ana.sql("update hr.people set name = card"))
                .isInstanceOf(PermissionDeniedException.class);
        assertThatThrownBy(() -> ana.governance().remove(new Rule.RowFilter("eu", PEOPLE, "")))
                .isInstanceOf(PermissionDeniedException.class);
        ana.sql("delete from hr.people where id + 0 in (1, 7)");
        assertThat(ids(people.scan())).containsExactlyInAnyOrder(2L, 3L, 6L, 7L);
        assertThatThrownBy(() -> ana.sql("insert overwrite hr.people from hr.people"))
                .isInstanceOf(PermissionDeniedException.class);

        lake.governance()
                .remove(
                        new Rule.ColumnMask("eu", PEOPLE, "card", Mask.nulls()),
                        new Rule.ColumnMask("eu", PEOPLE, "address.street", Mask.nulls()),
                        new Rule.Tag(PEOPLE, "email", "pii"));
        table.overwrite(Filter.all(), List.of(seen(8)));
        assertThat(ids(people.scan())).containsExactlyInAnyOrder(2L, 3L, 7L, 8L);
        assertThat(table.update(Filter.all(), Assignments.set("name", "new")).updatedRows())
                .isEqualTo(1);
        ana.sql("update hr.people set name = name || '!'");
        assertThat(people.scan().where("id = 8").select("name").list(String.class))
                .containsExactly("new!");
        table.truncate();
        assertThat(people.scan().list(Person.class)).containsExactlyInAnyOrder(hidden(2), hidden(3), hidden(7));
    }

    @Test
    void aTableWithAddedFilesReadsThoseButNoOtherTables() {
        LakeTable mine = ana.newTable("hr.mine").schema(Person.class).create();
        Path landed = folder.resolve("landed.parquet");
        lake.rows(Person.class, List.of(seen(9))).export(landed);
        lake.table("hr.mine").maintenance().addFiles(landed).run();
        assertThat(ids(mine.scan())).containsExactly(9L);

        DataFile theirs = dataFiles(people).get(0);
        lake.table("hr.mine")
                .iceberg()
                .newAppend()
                .appendFile(DataFiles.builder(PartitionSpec.unpartitioned())
                        .withPath(theirs.location())
                        .withFileSizeInBytes(theirs.fileSizeInBytes())
                        .withRecordCount(theirs.recordCount())
                        .build())
                .commit();

        assertThatThrownBy(() -> mine.scan().list()).hasMessageContaining("another table");
        assertThatThrownBy(() -> ana.sql("from hr.mine").list()).hasMessageContaining("another table");
        assertThatThrownBy(() -> mine.maintenance().compact().sortBy("id").run())
                .hasMessageContaining("another table");
    }

    @Test
    void aManifestOfOnesOwnLeadsNeitherToAnotherTableNorOutside() throws IOException {
        ana.newTable("hr.mine").schema(Person.class).create();
        DataFile theirs = dataFiles(people).stream()
                .filter(file -> file.partition().toString().contains(MARKER))
                .findFirst()
                .orElseThrow();
        Path outside = Files.copy(LocalPaths.pathOf(theirs.location()), folder.resolve("outside.parquet"));
        Path mine =
                Files.createDirectories(LocalPaths.pathOf(lake.table("hr.mine").location()));

        for (String path : List.of(
                theirs.location(),
                outside.toString(),
                lake.table("hr.mine").location() + "/" + mine.relativize(LocalPaths.pathOf(theirs.location())))) {
            lake.table("hr.mine")
                    .iceberg()
                    .newOverwrite()
                    .overwriteByRowFilter(Expressions.alwaysTrue())
                    .addFile(DataFiles.builder(PartitionSpec.unpartitioned())
                            .withPath(path)
                            .withFileSizeInBytes(theirs.fileSizeInBytes())
                            .withRecordCount(theirs.recordCount())
                            .build())
                    .commit();

            assertThatThrownBy(() -> ana.table("hr.mine").scan().list())
                    .hasMessageMatching(".*(another table|outside the warehouse).*");
            assertThatThrownBy(() -> ana.sql("from hr.mine").list())
                    .hasMessageMatching(".*(another table|outside the warehouse).*");
        }
    }
}
