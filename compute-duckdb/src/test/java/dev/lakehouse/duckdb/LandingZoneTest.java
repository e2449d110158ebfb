package dev.lakehouse.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehouse.LakeLoad;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.Metastore;
import dev.lakehouse.TableMaintenance;
import dev.lakehouse.core.MemoryStorage;
import dev.lakehouse.core.Threads;
import dev.lakehouse.spi.ObjectClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LandingZoneTest extends LoadingTest {
    private LakeLoad.Result take(Lakehouse through) {
        return through.newLoad("raw.t")
                .from(folder.resolve("in"))
                .onlyNewFiles()
                .rejectsTo("raw.bad")
                .run();
    }

    @Test
    void eachFileIsTakenOnceWhateverMaintenanceDoesMeanwhile() throws IOException {
        Files.createDirectories(folder.resolve("in"));
        assertThat(take(lake).commit()).isEmpty();
        Path first = file("a.csv", "id,s\n1,a\nbad\n");
        file("b.csv", "id,s\n2,b\n");
        assertThat(take(lake))
                .extracting("loadedFiles", "skippedFiles", "rejectedRows")
                .containsExactly(2, 0, 1L);

        file("c.csv", "id,s\n2,b\n");
        assertThat(take(lake)).extracting("loadedFiles", "skippedFiles").containsExactly(1, 2);
        TableMaintenance maintenance = lake.table("raw.t").maintenance();
        maintenance.compact().run();
        maintenance.expireSnapshots().olderThan(Duration.ZERO).run();
        maintenance.removeOrphans().olderThan(Duration.ZERO).allowRecent().run();
        Files.setLastModifiedTime(first, FileTime.fromMillis(1000));
        reopen(builder -> builder);

        assertThat(take(lake).commit()).isEmpty();
        assertThat(rows("select id from raw.t order by 1")).containsExactly("1", "2", "2");
        assertThat(lake.table("raw.bad").scan().count()).isEqualTo(1);
    }

    @Test
    void aFileThatHasChangedIsNeitherDoubledNorPassedOver() throws IOException {
        Path file = file("a.csv", "id\n1\n");
        take(lake);
        Files.setLastModifiedTime(file("a.csv", "id\n2\n"), FileTime.fromMillis(1000));

        assertThatThrownBy(() -> take(lake)).hasMessageContainingAll("a.csv", "changed");
        Files.move(file, file.resolveSibling("a2.csv"));
        take(lake);
        assertThat(rows("from raw.t")).containsExactly("1", "2");
    }

    @Test
    void aLoadThatFailsRemembersNothing() {
        run("create table raw.t (id int)");
        file("a.csv", "id\n1\n");
        file("b.csv", "id\nx\n");
        LakeLoad load = lake.newLoad("raw.t").from(folder.resolve("in")).onlyNewFiles();

        assertThatThrownBy(load::run).hasMessageContaining("b.csv, line 2");
        file("b.csv", "id\n2\n");

        assertThat(load.run().loadedFiles()).isEqualTo(2);
        assertThat(unreferencedFiles(lake.table("raw.t"))).isEmpty();
    }

    @Test
    void rivalLoadsTakeEachFileOnceBetweenThem() {
        try (Lakehouse other = Lakehouse.local(folder.resolve("lake"))) {
            for (int round = 0; round < 3; round++) {
                file(round + ".csv", "id,s\n" + round + ",a\nbad\n");
                Threads.run(4, thread -> take(thread % 2 == 0 ? lake : other));
            }
        }

        assertThat(rows("select id from raw.t order by 1")).containsExactly("0", "1", "2");
        assertThat(lake.table("raw.bad").scan().count()).isEqualTo(3);
    }

    @Test
    void filesOnRemoteStorageAreFoundByPattern() throws IOException {
        MemoryStorage storage = new MemoryStorage();
        reopen(builder -> builder.storage(storage).metastore(Metastore.sqlite(folder.resolve("remote.db"))));
        lake.sql("select 3::bigint as id").export(folder.resolve("c.parquet"));
        Map.of(
                        "in/a.csv",
                        "id\n1\n".getBytes(UTF_8),
                        "in/deep/b.csv",
                        "id\n2\n".getBytes(UTF_8),
                        "in/c.parquet",
                        Files.readAllBytes(folder.resolve("c.parquet")))
                .forEach((name, bytes) -> storage.write(new ObjectClient.Key("bucket", name), bytes, bytes.length));

        for (String location : List.of("in/*.csv", "in/**/*.csv", "in/a.csv", "in/c.parquet", "in/*.parquet")) {
            lake.newLoad("raw.t")
                    .from("mem://bucket/" + location)
                    .onlyNewFiles()
                    .run();
        }

        assertThat(rows("select id from raw.t order by 1")).containsExactly("1", "2", "3");
    }
}
