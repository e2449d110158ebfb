package dev.lakehouse.s3;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.core.Postgres;
import dev.lakehouse.testing.LakehouseExtension;
import dev.lakehouse.testing.MinioContainers;
import dev.lakehouse.testing.PostgresContainers;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.testcontainers.containers.MinIOContainer;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** Containers that are never started stand for the servers that the tests run themselves. */
class ContainerAdaptersTest {
    private static final MinIOContainer MINIO = new MinIOContainer("minio/minio:latest") {
        @Override
        public String getS3URL() {
            return "http://127.0.0.1:" + S3Proxy.PORT;
        }
    }.withUserName(S3Contract.KEY_ID).withPassword(S3Contract.SECRET);

    private static final String DATABASE = Postgres.newDatabase();

    private static final PostgreSQLContainer POSTGRES = new PostgreSQLContainer("postgres:17") {
        @Override
        public String getJdbcUrl() {
            return DATABASE;
        }
    }.withUsername(Postgres.USER);

    @RegisterExtension
    static final LakehouseExtension LAKE = LakehouseExtension.with(
            lake -> lake.metastore(PostgresContainers.metastore(POSTGRES)).storage(MinioContainers.storage(MINIO)));

    record Item(long id) {}

    @org.junit.jupiter.api.RepeatedTest(2)
    void eachTestHasItsOwnSchemaAndBucket(Lakehouse lake) {
        LakeTable items = lake.newTable("shop.items").schema(Item.class).create();
        items.append(List.of(new Item(7)));

        assertThat(items.location()).startsWith("s3://lake-");
        assertThat(items.scan().list(Item.class)).containsExactly(new Item(7));
    }
}
