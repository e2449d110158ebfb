package dev.lakehouse.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.Storage;
import dev.lakehouse.core.model.StockWrites;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;

/** The other tests have Hadoop's runtime, which is an optional dependency. */
class WithoutHadoopTest extends LakeTest {
    record Item(long id) {}

    static final class Program {
        private Program() {}

        public static void main(String[] arguments) {
            try (Lakehouse lake = Lakehouse.local(Path.of("lake"))) {
                LakeTable table = lake.table("a.avro");
                table.append(List.of(new Item(2), new Item(3)));
                table.delete("id = 2");
                table.maintenance().computeStatistics().run();
                // A name without a folder can be tried only in a process of its own.
                table.scan().export(Path.of("all.parquet"));
                lake.load("a.avro", Path.of("all.parquet"));
                table.maintenance().compact().run();
                System.out.println(
                        table.scan().list(Long.class).stream().sorted().toList());
                System.out.println(catchThrowable(lake.table("a.orc").scan()::list));
            }
            System.out.println(catchThrowable(Lakehouse.builder()
                    .local(Path.of("other"))
                    .storage(Storage.hadoop(Path.of("files").toUri().toString(), List.of()))::build));
        }
    }

    @Test
    void onlyOrcAndHadoopStorageNeedItAndTheyNameIt() {
        Map.of("a.avro", FileFormat.AVRO, "a.orc", FileFormat.ORC).forEach((name, format) -> {
            Table table = lake.newTable(name).schema(Item.class).create().iceberg();
            table.newAppend()
                    .appendFile(StockWrites.data(table, format, null, List.of(Map.of("id", 1L))))
                    .commit();
        });
        String classpath = Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.class.path"))
                .filter(jar -> !jar.contains("hadoop-client-runtime"))
                .collect(Collectors.joining(File.pathSeparator));

        List<String> lines = Programs.run(folder, Programs.java(List.of(), classpath, Program.class));

        assertThat(lines).hasSize(3).startsWith("[1, 1, 3, 3]");
        assertThat(lines.subList(1, 3))
                .allSatisfy(line -> assertThat(line)
                        .contains("UnsupportedFeatureException", "org.apache.hadoop:hadoop-client-runtime"));
    }
}
