package dev.lakehouse.abfss;

import static org.apache.iceberg.azure.AzureProperties.ADLS_CONNECTION_STRING_PREFIX;
import static org.apache.iceberg.azure.AzureProperties.ADLS_SAS_TOKEN_PREFIX;

import com.azure.core.credential.TokenCredential;
import com.azure.core.http.HttpPipeline;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.common.policy.RequestRetryOptions;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.StorageException;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.spi.ObjectStore;
import dev.lakehouse.spi.Secrets;
import dev.lakehouse.spi.StoreProperties;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.azure.AzureProperties;
import org.apache.iceberg.azure.adlsv2.ADLSFileIO;
import org.jspecify.annotations.Nullable;

/** The SDK's clients for the accounts that a storage may reach: its own, and any other that has a SAS of its own. */
final class AbfssConnection implements AutoCloseable {
    static final String ENDPOINT = "adls.endpoint";
    static final String ENCRYPTION_SCOPE = "adls.encryption-scope";

    /** The SDK takes an address with a port to name the account in its path, and drops the path of any other. */
    private static final Pattern ENDPOINT_FORM = Pattern.compile("https?://([^:/]+|[^/]+:\\d+/[^/]+)/?");

    /** The store repeats whole calls, which also covers a reply that breaks off. */
    private static final RequestRetryOptions ONE_TRY =
            new RequestRetryOptions(null, 1, (Duration) null, null, null, null);

    private final Container home;
    private final String hostAsGiven;
    private final StoreProperties properties;
    private final Transport transport;
    private final Map<String, BlobServiceClient> accounts = new HashMap<>();
    private final Map<String, String> endpoints;
    private final Map<String, String> signatures;
    private Supplier<Map<String, String>> clusterIdentity = Map::of;
    private @Nullable ADLSFileIO catalogTokens;

    /** Whether the own account is reached with its key or as someone in Entra ID, and not with a SAS. */
    private boolean canSign;

    AbfssConnection(
            String authority, StoreProperties properties, @Nullable TokenCredential credential, Transport transport) {
        this.home = Container.parse(authority);
        this.hostAsGiven = authority.substring(authority.indexOf('@') + 1);
        this.properties = properties;
        this.transport = transport;
        properties.allowEncryptionOnlyBy(List.of(ENCRYPTION_SCOPE));
        endpoints = byHost(ADLS_CONNECTION_STRING_PREFIX, ENDPOINT);
        signatures = byHost(ADLS_SAS_TOKEN_PREFIX, Identity.SAS);
        endpoints.replaceAll((host, url) -> {
            String[] addressAndSas = url.split("\\?", 2);
            if (addressAndSas.length == 2) {
                signatures.put(host, addressAndSas[1]);
            }
            return addressAndSas[0];
        });
        signatures.forEach((host, sas) ->
                accounts.put(host, builder(host).sasToken(sas.strip()).buildClient()));

        BlobServiceClientBuilder own = builder(home.host());
        if (credential != null) {
            clusterIdentity = Identity.signIn(own, credential);
            signatures.remove(home.host());
        } else if (hasCatalogTokens()) {
            addCatalogTokens(own);
        } else if (signatures.containsKey(home.host())) {
            return;
        } else {
            clusterIdentity = new Identity(home.account(), properties, transport).signIn(own);
        }
        accounts.put(home.host(), build(own));
        canSign = catalogTokens == null;
    }

    /** Collects {@code <prefix><host>}. The storage's own account also has a key without a host, which comes first. */
    private Map<String, String> byHost(String prefix, String ownKey) {
        Map<String, String> values = new HashMap<>();
        for (String key : properties.asMap().keySet()) {
            if (key.startsWith(prefix)) {
                values.put(
                        home.resolve(key.substring(prefix.length())),
                        properties.text(key).orElseThrow());
            }
        }
        properties.text(ownKey).ifPresent(value -> values.put(home.host(), value));
        return values;
    }

    /** Every account serves the Blob API, whereas the DFS API needs a hierarchical namespace. */
    private BlobServiceClientBuilder builder(String host) {
        String endpoint = endpoints.getOrDefault(host, "https://" + host);
        ObjectStore.checkEndpoint(endpoint);
        if (!ENDPOINT_FORM.matcher(endpoint).matches()) {
            throw new InvalidInputException(
                    "The storage's endpoint is not of the form https://host or http://host:port/account.");
        }
        return new BlobServiceClientBuilder()
                .endpoint(endpoint.replaceFirst("\\.dfs\\.", ".blob."))
                .httpClient(transport)
                .retryOptions(ONE_TRY)
                .encryptionScope(properties.text(ENCRYPTION_SCOPE).orElse(null));
    }

    private static BlobServiceClient build(BlobServiceClientBuilder builder) {
        try {
            return builder.buildClient();
        } catch (IllegalArgumentException e) {
            throw new InvalidInputException(
                    "The storage's endpoint does not suit its credentials: " + e.getMessage(), e);
        }
    }

    private boolean hasCatalogTokens() {
        return new AzureProperties(withoutSharedKey())
                .vendedAdlsCredentialProvider()
                .isPresent();
    }

    /** Iceberg refuses a key that comes without the name of its account. */
    private Map<String, String> withoutSharedKey() {
        return properties
                .without(key -> key.startsWith("adls.auth.shared-key."))
                .asMap();
    }

    /** Iceberg hands out its policy for renewing a SAS at a REST catalog only as a part of a whole client. */
    private void addCatalogTokens(BlobServiceClientBuilder builder) {
        catalogTokens = new ADLSFileIO();
        catalogTokens.initialize(withoutSharedKey());
        HttpPipeline pipeline = catalogTokens.client("abfss://" + home).getHttpPipeline();
        IntStream.range(0, pipeline.getPolicyCount())
                .mapToObj(pipeline::getPolicy)
                .filter(policy -> policy.getClass().getPackageName().equals(ADLSFileIO.class.getPackageName()))
                .forEach(builder::addPolicy);
    }

    /** A table's metadata can name any host, and a token that was sent there would open the storage's own account. */
    BlobContainerClient container(String authority) {
        Container container = Container.parse(authority);
        BlobServiceClient account = accounts.get(container.host());
        if (account == null) {
            throw new StorageException("Could not use a file in " + container + ": the storage's credentials are for "
                    + home.host()
                    + ", and are sent nowhere else. If you trust that account, give it a SAS of its own as "
                    + ADLS_SAS_TOKEN_PREFIX + container.host() + ".");
        } else if (container.name().isEmpty()) {
            throw new StorageException("Could not use a file in " + container + ": its location names no container.");
        }
        return account.getBlobContainerClient(container.name());
    }

    /** Returns the client of a container's account, if its credentials can sign a SAS. */
    BlobServiceClient signer(Container container) {
        BlobServiceClient account = container(container.toString()).getServiceClient();
        if (!canSign || !container.host().equals(home.host())) {
            throw new UnsupportedFeatureException("The storage cannot vend credentials in " + container
                    + ", because it has only a SAS for that account, from which no narrower one can be made. Use a storage in"
                    + " that account with sharedKey(...), servicePrincipal(...) or credential(...).");
        }
        return account;
    }

    Map<String, String> clusterProperties() {
        if (properties.text(ENCRYPTION_SCOPE).isPresent()) {
            throw new UnsupportedFeatureException(
                    "A cluster cannot use the storage, because Iceberg's ADLSFileIO cannot name"
                            + " an encryption scope. Make the scope the container's default, and remove encryptionScope(...).");
        } else if (catalogTokens != null) {
            throw new UnsupportedFeatureException(
                    "A cluster cannot use the storage, because another catalog renews its SAS."
                            + " Give it sas(...), sharedKey(...), servicePrincipal(...) or credential(...) instead.");
        }
        Map<String, String> cluster = new HashMap<>(properties.asMap());
        cluster.keySet()
                .retainAll(List.of(AzureProperties.ADLS_READ_BLOCK_SIZE, AzureProperties.ADLS_WRITE_BLOCK_SIZE));
        cluster.put(CatalogProperties.FILE_IO_IMPL, ADLSFileIO.class.getName());
        cluster.putAll(clusterIdentity.get());
        addByHost(ADLS_CONNECTION_STRING_PREFIX, endpoints, cluster);
        addByHost(ADLS_SAS_TOKEN_PREFIX, signatures, cluster);
        return cluster;
    }

    private void addByHost(String prefix, Map<String, String> values, Map<String, String> cluster) {
        values.forEach((host, value) -> {
            Container.spellings(host).forEach(spelling -> cluster.put(prefix + spelling, value.strip()));
            if (host.equals(home.host())) {
                cluster.put(prefix + hostAsGiven, value.strip());
            }
        });
    }

    StoreProperties properties() {
        return properties;
    }

    List<String> secrets() {
        return Secrets.among(properties
                .without(AzureProperties.ADLS_SHARED_KEY_ACCOUNT_NAME::equals)
                .asMap());
    }

    @Override
    public void close() {
        transport.close();
        if (catalogTokens != null) {
            catalogTokens.close();
        }
    }
}
