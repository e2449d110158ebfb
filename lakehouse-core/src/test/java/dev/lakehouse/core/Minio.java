package dev.lakehouse.core;

import java.util.Map;
import java.util.UUID;

/** Starts the MinIO that scripts/install-tools has installed. */
public final class Minio {
    private Minio() {}

    /** Returns its port. {@code settings} are further variables of its environment. */
    public static int start(String keyId, String secret, Map<String, String> settings) {
        return Server.start("minio", port -> {
            ProcessBuilder minio = new ProcessBuilder(
                    Tools.find("minio").resolve("bin/minio").toString(),
                    "server",
                    "--address",
                    "127.0.0.1:" + port,
                    "target/minio-" + UUID.randomUUID());
            minio.environment()
                    .putAll(Map.of(
                            "MINIO_ROOT_USER",
                            keyId,
                            "MINIO_ROOT_PASSWORD",
                            secret,
                            "MINIO_UPDATE",
                            "off",
                            "MINIO_BROWSER",
                            "off",
                            "MINIO_CALLHOME_ENABLE",
                            "off"));
            minio.environment().putAll(settings);
            return minio;
        });
    }
}
