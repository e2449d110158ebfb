package dev.lakehouse.core.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehouse.ClusterSize;
import dev.lakehouse.ClusterSize.Jvm;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ManifestSparkTest extends ManifestFixture {
    @Test
    void whatIsLeftOutStaysUnset() {
        String block = "    sparkCluster: {driver: {memory: 2GB}, executor: {coreLimit: 1.5, instances: 4}}";

        assertThat(plan(LOCAL + block).upkeep().clusterSize())
                .isEqualTo(new ClusterSize(new Jvm(null, "2g", null, null), new Jvm(null, null, null, "1.5"), 4));
    }

    @ParameterizedTest
    @ValueSource(strings = {"cores: 0", "instances: 0", "memory: 0g", "memory: 2Gi", "coreLimit: half"})
    void aSizeThatSparkWouldRefuseIsAMistakeWithALine(String size) {
        assertThat(mistake(LOCAL + "    sparkCluster: {executor: {" + size + "}}"))
                .startsWith("lake.yaml:8:");
    }
}
