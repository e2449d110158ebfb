package dev.lakehouse.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.Metastore;
import dev.lakehouse.Storage;
import dev.lakehouse.core.Postgres;
import dev.lakehouse.core.storage.HadoopOutput;
import dev.lakehouse.spi.Store;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.PropertyUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs on Hadoop's mount-table file system, which works only if the configuration reaches it. */
class HadoopStoreTest extends StoreContract {
    @Override
    protected Storage storage(String folderName) {
        Configuration configuration = new Configuration(false);
        configuration.set(
                "fs.viewfs.mounttable.cluster.link./data", scratch.toUri().toString());
        configuration.set("fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem");
        return Storage.hadoop("viewfs://cluster/data/" + folderName + "/", configuration);
    }

    @Override
    protected List<String> otherSpellings(String location) {
        return List.of(location.replace("viewfs://cluster", ""), location.replace("/db/", "/db//"));
    }

    @Override
    protected Metastore newMetastore() {
        return Metastore.postgres(Postgres.newSchema(), null, null);
    }

    @Test
    void aLocalFolderThroughHadoopIsTheSameLakehouseWithNoChecksumFiles() {
        Metastore metastore = newMetastore();
        Path warehouse = scratch.resolve("plain");
        openLake(Storage.hadoop("file:" + warehouse, Map.<String, String>of().entrySet()), metastore)
                .newTable("sales.events")
                .schema(Event.class)
                .create()
                .append(Event.range(0, 10));

        assertThat(Event.sorted(openLake(Storage.local(warehouse), metastore)
                        .table("sales.events")
                        .scan()))
                .isEqualTo(Event.range(0, 10));
        assertThat(list(open(Storage.local(warehouse)), warehouse.toString()))
                .isNotEmpty()
                .noneMatch(file -> file.endsWith(".crc"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"viewfs", "file", "local"})
    void aClusterReadsAndWritesTheSameFilesAndItsChecksumFilesGo(String kind) throws IOException {
        Storage storage = switch (kind) {
            case "viewfs" -> storage(folder);
            case "file" -> Storage.hadoop("file:" + scratch.resolve(folder), new Configuration());
            default -> Storage.local(scratch.resolve(folder));
        };
        Store store = open(storage);
        Configuration cluster = new Configuration();
        PropertyUtil.propertiesWithPrefix(store.clusterProperties(), "hadoop.").forEach(cluster::set);
        FileIO stock = closeLater(new HadoopFileIO(cluster));
        write(store, storage.location() + "/ours", bytes(100));

        try (InputStream in = stock.newInputFile(storage.location() + "/ours").newStream();
                OutputStream out =
                        stock.newOutputFile(storage.location() + "/theirs").create()) {
            in.transferTo(out);
        }

        HadoopOutput.takeOver(List.of(storage.location() + "/theirs"), storage.location());

        assertThat(read(store, storage.location() + "/theirs")).isEqualTo(bytes(100));
        assertThat(scratch.resolve(folder).toFile().list()).containsExactlyInAnyOrder("ours", "theirs");
    }

    @Test
    void aClusterGetsOnlyTheSettingsThatAreNotHadoopsDefaults() {
        Configuration configuration = new Configuration();
        configuration.set("io.file.buffer.size", "65536");

        assertThat(open(Storage.hadoop("s3a://lake/warehouse", configuration)).clusterProperties())
                .isEqualTo(Map.of(
                        "io-impl", "org.apache.iceberg.hadoop.HadoopFileIO",
                        "hadoop.io.file.buffer.size", "65536",
                        "hadoop.fs.s3a.impl.disable.cache", "true"));
    }

    @Test
    void aPasswordInTheLocationIsRefusedWithoutBeingShown() {
        assertThatThrownBy(() -> Storage.hadoop("ftp://me:hunter2@127.0.0.1/lake", new Configuration(false)))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void hadoopsOwnSettingsAboutKeysAreNotTakenForSecrets() {
        Store store = open(Storage.hadoop("file:" + scratch, new Configuration()));
        write(store, scratch + "/2025/file", bytes(1));

        assertThatThrownBy(() -> store.deleteFile(scratch + "/2025"))
                .hasMessageContaining("2025")
                .hasMessageNotContaining("***");
    }
}
