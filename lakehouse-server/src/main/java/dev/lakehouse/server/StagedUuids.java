package dev.lakehouse.server;

import dev.lakehouse.core.access.Authority;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.apache.commons.codec.digest.HmacUtils;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * The UUIDs of staged tables. Rules go by UUID, so a client must not choose one, and yet PyIceberg expects the staged one to be kept. The second
 * half of each is therefore a keyed hash of its first half and the table's folder, which any replica can check.
 */
record StagedUuids(Authority authority) {
    private static final int VARIANT_BITS = 2;

    TableMetadata assign(TableMetadata staged) {
        return TableMetadata.buildFrom(staged)
                .assignUUID(completed(UUID.randomUUID(), staged.location()).toString())
                .build();
    }

    /** Tells whether a UUID was made for a folder, and no table has been created with it. */
    boolean isFresh(String uuid, @Nullable String folder) {
        return folder != null
                && completed(UUID.fromString(uuid), folder).toString().equals(uuid)
                && !authority.policy().hasOwner(uuid);
    }

    private UUID completed(UUID start, String folder) {
        long first = start.getMostSignificantBits();
        byte[] hash = new HmacUtils(
                        "HmacSHA256", "staged " + authority.policy().hashKey().orElse(""))
                .hmac(first + " " + folder);
        return new UUID(first, Long.MIN_VALUE | (ByteBuffer.wrap(hash).getLong() >>> VARIANT_BITS));
    }
}
