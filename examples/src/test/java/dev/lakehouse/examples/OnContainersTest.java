package dev.lakehouse.examples;

import static dev.lakehouse.testing.LakeAssertions.assertThat;

import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.testing.LakehouseExtension;
import dev.lakehouse.testing.MinioContainers;
import dev.lakehouse.testing.PostgresContainers;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.testcontainers.containers.MinIOContainer;
import org.testcontainers.junit.jupiter.Container;
import org.testcontainers.junit.jupiter.Testcontainers;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** A test on real servers. It pulls images, so it runs only with {@code -Dlakehouse.docker=true}. */
@Testcontainers
@EnabledIfSystemProperty(named = "lakehouse.docker", matches = "true")
class OnContainersTest {
    @Container
    static final PostgreSQLContainer POSTGRES = new PostgreSQLContainer("postgres:17");

    @Container
    static final MinIOContainer MINIO = new MinIOContainer("minio/minio:RELEASE.2025-01-20T14-49-07Z");

    @RegisterExtension
    static final LakehouseExtension LAKE = LakehouseExtension.with(
            lake -> lake.metastore(PostgresContainers.metastore(POSTGRES)).storage(MinioContainers.storage(MINIO)));

    record Item(long id) {}

    @Test
    void keepsWhatIsAppended(Lakehouse lake) {
        LakeTable items = lake.newTable("shop.items").schema(Item.class).create();

        items.append(List.of(new Item(7)));

        assertThat(items).isSound().rows().containsExactly(new Item(7));
    }
}
