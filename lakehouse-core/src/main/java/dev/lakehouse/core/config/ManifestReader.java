package dev.lakehouse.core.config;

import dev.lakehouse.LakeManifest;
import dev.lakehouse.Metastore;
import dev.lakehouse.Storage;
import dev.lakehouse.spi.StoreProvider;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one manifest to its end, whatever it meets, and then gives either a plan or all the mistakes. */
final class ManifestReader {
    private final Mistakes mistakes = new Mistakes();
    private final YamlFile file;
    private final Checker checker;
    private final SecretFinder secrets;
    private final MetastoreReader metastores;
    private final StorageReader storages;

    ManifestReader(LakeManifest manifest, Function<String, StoreProvider> stores) {
        file = YamlFile.read(manifest.file());
        checker = new Checker(new Variables(manifest.variables()), mistakes);
        secrets = new SecretFinder(manifest.secrets(), file, checker);
        metastores = new MetastoreReader(secrets, checker);
        storages = new StorageReader(stores, checker);
    }

    Plan read() {
        mistakes.addAll(file.mistakes());
        Optional<Plan> plan = file.isWhole() ? subject().flatMap(this::plan) : Optional.empty();
        if (!mistakes.isEmpty()) {
            throw mistakes.toException("manifest", file.path());
        }
        return plan.orElseThrow();
    }

    /** Secrets are checked when they are used, so one that the resolver replaces needs none of its variables. */
    private Optional<Node> subject() {
        List<Node> documents = file.documents().stream()
                .filter(document -> !checker.peek(document.get("type")).equalsIgnoreCase("secret"))
                .map(document -> checker.check(document, Model.DOCUMENT))
                .toList();
        if (documents.isEmpty()) {
            mistakes.add(Node.startOf(file.path()), "The file has no document of type lakehouse or depot.");
        }
        List<Node> subjects = documents.stream()
                .filter(document -> Stream.of("spec", "depot").anyMatch(document.entries()::containsKey))
                .toList();
        subjects.stream()
                .skip(1)
                .forEach(other -> mistakes.refuse(
                        other,
                        "is a second lakehouse or depot, after that on line "
                                + subjects.get(0).line() + ". Give each a file."));
        return subjects.stream().findFirst();
    }

    private Optional<Plan> plan(Node document) {
        return document.get("depot").isGiven() ? depot(document.get("depot")) : lakehouse(document.get("spec"));
    }

    private Optional<Plan> lakehouse(Node spec) {
        Node iceberg = spec.get("iceberg");
        Node metastore = iceberg.get("metastore");
        Node storage = iceberg.get("storage");
        return plan(
                metastores.database(metastore),
                storages.read(
                        storage.get("type"), storage, secrets.find(storage.get("secret")), metastore.get("hadoopConf")),
                metastore.get("catalogName").text().orElse(null),
                false,
                Upkeep.read(spec));
    }

    private Optional<Plan> depot(Node depot) {
        Node spec = depot.get("spec");
        DepotSecrets chosen = DepotSecrets.choose(depot.get("secrets"), secrets, mistakes);
        return plan(
                metastores.rest(spec, chosen.catalog()),
                storages.read(spec.get("storageType"), spec, chosen.storage(), spec.with(Node.Nothing.ABSENT)),
                null,
                chosen.isReadOnly(),
                Upkeep.UNSAID);
    }

    private static Optional<Plan> plan(
            Optional<Metastore> metastore,
            Optional<Storage> storage,
            @Nullable String name,
            boolean isReadOnly,
            Upkeep upkeep) {
        return metastore.flatMap(catalog -> storage.map(files -> new Plan(catalog, files, name, isReadOnly, upkeep)));
    }
}
