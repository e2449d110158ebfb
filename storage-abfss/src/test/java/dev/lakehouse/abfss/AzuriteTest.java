package dev.lakehouse.abfss;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.storage.blob.BlobClient;
import com.azure.storage.blob.models.BlobHttpHeaders;
import com.azure.storage.blob.sas.BlobContainerSasPermission;
import com.azure.storage.blob.sas.BlobServiceSasSignatureValues;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.Metastore;
import dev.lakehouse.Storage;
import dev.lakehouse.StorageException;
import dev.lakehouse.core.Postgres;
import dev.lakehouse.spi.Credentials;
import dev.lakehouse.spi.Store;
import dev.lakehouse.testing.FaultyProxy;
import dev.lakehouse.testing.FaultyProxy.Fate;
import dev.lakehouse.testing.HttpStoreContract;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.RangeReadable;
import org.apache.iceberg.io.SeekableInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("interop")
class AzuriteTest extends HttpStoreContract {
    private static final int LARGE = 17 << 20;

    @Override
    protected int serverPort() {
        return Azurite.PORT;
    }

    @Override
    protected String secret() {
        return Azurite.KEY;
    }

    @Override
    protected String wrongSecret() {
        return "d3Jvbmcta2V5LWZvci10aGUtdGVzdHM=";
    }

    @Override
    protected String bucket() {
        return Azurite.LAKE.getBlobContainerName();
    }

    @Override
    protected AbfssStorage storage(String endpoint, String bucket, String folderName, String secret) {
        return AbfssStorage.at("abfss://" + bucket + "@acct.dfs.core.windows.net/" + folderName)
                .endpoint(endpoint + "/acct")
                .sharedKey(secret)
                .property("adls.retry.num-retries", "3")
                .property("adls.retry.min-wait-ms", "2");
    }

    @Override
    protected List<String> otherSpellings(String location) {
        return List.of(
                location.replace("abfss:", "abfs:"),
                location.replace("abfss:", "wasb:").replace(".dfs.", ".blob."),
                location.replace("abfss:", "wasbs:").replace("acct.dfs.", "ACCT.blob."));
    }

    @Override
    protected Metastore newMetastore() {
        return Metastore.postgres(Postgres.newSchema(), null, null);
    }

    private AbfssStorage abfss() {
        return storage(endpoint(), bucket(), folder, secret());
    }

    private BlobClient blob(String name) {
        return Azurite.LAKE.getBlobClient(folder + "/" + name);
    }

    private static String sas(String permissions) {
        return Azurite.LAKE.generateSas(new BlobServiceSasSignatureValues(
                OffsetDateTime.now(ZoneOffset.UTC).plusHours(1), BlobContainerSasPermission.parse(permissions)));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aClusterReadsAndWritesTheSameFiles(boolean withSas) throws IOException {
        Store store = open(withSas ? abfss().sas(sas("racwdl")) : abfss());
        Map<String, String> properties = store.clusterProperties();
        // Without these, Iceberg would turn to Azure itself.
        assertThat(properties)
                .containsKeys(
                        "adls.connection-string.acct.dfs.core.windows.net",
                        withSas ? "adls.sas-token.acct.dfs.core.windows.net" : "adls.auth.shared-key.account.key");
        FileIO stock = closeLater(CatalogUtil.loadFileIO(properties.get("io-impl"), properties, null));
        write(store, at("ours"), bytes(100));

        try (InputStream in = stock.newInputFile(at("ours")).newStream();
                OutputStream out = stock.newOutputFile(at("theirs")).create()) {
            in.transferTo(out);
        }

        assertThat(read(store, at("theirs"))).isEqualTo(bytes(100));
    }

    /** If this fails, Azurite has learnt {@code sr=d}, and the reach of vended credentials can be tested against it. */
    @Test
    void azuriteRefusesADirectorySasEvenInItsOwnDirectory() {
        write(store(), at("t/file"), bytes(1));
        Credentials vended = store().vend(at("t"), Credentials.Access.READ).orElseThrow();

        Store holder =
                open(AbfssStorage.at(at("t")).endpoint(endpoint() + "/acct").with(vended.properties()));

        assertThatThrownBy(() -> holder.newInputFile(at("t/file")).getLength())
                .isInstanceOf(StorageException.class)
                .hasMessageContaining("key or token is wrong");
    }

    @Test
    void aSasOpensTheStoreUnderAnyOfItsNames() {
        String sas = sas("rwdl");
        String url = endpoint() + "/acct";

        assertThat(List.of(
                        abfss().sharedKey(wrongSecret()).sas("?" + sas),
                        Storage.of("abfss", at(""), Map.of("adls.endpoint", url, "adls.sas-token", sas)),
                        Storage.of(
                                "abfss",
                                at(""),
                                Map.of(
                                        "adls.connection-string.acct.dfs.core.windows.net", url,
                                        "adls.sas-token.acct.blob.core.windows.net", sas)),
                        Storage.of(
                                "abfss",
                                at(""),
                                Map.of("adls.connection-string.acct.dfs.core.windows.net", url + "?" + sas))))
                .allSatisfy(
                        storage -> assertThat(openLake(storage, newMetastore()).check())
                                .hasToString("metastore: ok\nwrite: ok\nread: ok\nlist: ok\ndelete: ok"));
    }

    @Test
    void aReadOnlySasHasNoPermissionToChangeAnything() {
        write(store(), at("file"), bytes(5));
        String sas = sas("rl");
        Store reader = open(abfss().sas(sas));

        assertThat(read(reader, at("file"))).isEqualTo(bytes(5));
        assertThatThrownBy(() -> write(reader, at("file"), bytes(1)))
                .hasMessageContaining("no permission to write")
                .hasMessageNotContaining(sas.replaceFirst(".*sig=", ""));
        assertThatThrownBy(() -> reader.deleteFile(at("file"))).hasMessageContaining("no permission to delete");
    }

    @Test
    void theManifestsPropertiesOpenAStore() {
        Storage storage = Storage.of(
                "abfss",
                at(""),
                Map.of(
                        "adls.endpoint",
                        endpoint() + "/acct",
                        "adls.auth.shared-key.account.name",
                        "acct",
                        "adls.auth.shared-key.account.key",
                        secret()));

        write(open(storage), at("file"), bytes(5));

        assertThat(blob("file").downloadContent().toBytes()).isEqualTo(bytes(5));
    }

    @Test
    void anOddNameIsTheSameForOtherClients() {
        write(store(), at("p=a%2Fb c+d/f?#"), bytes(1));

        assertThat(Azurite.LAKE.listBlobsByHierarchy(folder + "/p=a%2Fb c+d/"))
                .singleElement()
                .satisfies(item -> assertThat(item.getName()).isEqualTo(folder + "/p=a%2Fb c+d/f?#"));
    }

    @Test
    void eachSmallCallIsOneRequest() throws IOException {
        FaultyProxy proxy = newProxy();
        Store store = open(through(proxy));

        write(store, at("file"), bytes(300_000));
        try (SeekableInputStream in = store.newInputFile(at("file"), 300_000).newStream()) {
            ((RangeReadable) in).readFully(1000, new byte[10]);
        }
        list(store, at(""));
        store.deleteFile(at("file"));

        assertThat(proxy.takeRequests())
                .extracting(request -> request.split(" ", 2)[0])
                .containsExactly("PUT", "GET", "GET", "DELETE");
    }

    @Test
    void twoUploadsToOneNameAreNotMixed() throws IOException {
        byte[] mine = bytes(LARGE);
        Store unhurried = closeLater(abfss().open(new Store.Context(Runnable::run, 0)));
        PositionOutputStream first = unhurried.newOutputFile(at("file")).createOrOverwrite();
        first.write(mine);
        unhurried.newOutputFile(at("file")).createOrOverwrite().write(bytes(LARGE + 1));

        first.close();

        assertThat(Arrays.mismatch(read(store(), at("file")), mine)).isEqualTo(-1);
    }

    @Test
    void anUploadSurvivesTheLossOfEachReplyOnce() throws IOException {
        FaultyProxy proxy = newProxy();
        Set<String> seen = ConcurrentHashMap.newKeySet();
        proxy.decide(request -> seen.add(request.lines().findFirst().orElseThrow()) ? Fate.LOSE_REPLY : Fate.PASS);

        write(open(through(proxy)), at("file"), bytes(LARGE));

        assertThat(seen).hasSize(4);
        assertThat(Arrays.mismatch(read(store(), at("file")), bytes(LARGE))).isEqualTo(-1);
    }

    @Test
    void foldersOfAHierarchicalNamespaceAreNotListed() {
        write(store(), at("db"), bytes(0));
        write(store(), at("db/file"), bytes(0));
        blob("db").setMetadata(Map.of("hdi_isfolder", "true"));

        assertThat(list(store(), at(""))).containsExactly(at("db/file"));
    }

    @Test
    void aBlobThatIsStoredCompressedArrivesAsItIsStored() throws IOException {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(compressed)) {
            out.write(bytes(1000));
        }
        write(store(), at("file"), compressed.toByteArray());
        blob("file").setHttpHeaders(new BlobHttpHeaders().setContentEncoding("gzip"));

        assertThat(read(store(), at("file"))).isEqualTo(compressed.toByteArray());
    }

    @Test
    void readsAndDeletesTellAMissingContainer() {
        String file = "abfss://absent@acct.dfs.core.windows.net/file";

        assertThatThrownBy(() -> store().newInputFile(file).exists())
                .hasMessageContaining("no such bucket or container");
        assertThatThrownBy(() -> store().deleteFile(file)).hasMessageContaining("no such bucket or container");
    }

    @Test
    void aClosedStoreSendsNothing() {
        Store store = open(abfss());
        store.close();

        assertThatThrownBy(() -> list(store, at(""))).hasMessageContaining("shut down");
    }

    @Test
    void sqlWritesAndReadsTheStore() {
        Lakehouse lake = openLake(storage(folder), newMetastore());
        lake.sql("create table a.t as select range as n from range(100)");
        lake.sql("delete from a.t where n % 2 = 1");

        assertThat(lake.sql("select sum(n) from a.t").list(Long.class)).containsExactly(2450L);
    }
}
