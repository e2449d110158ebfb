package dev.lakehouse.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.Row;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;

class LakehouseExtensionTest {
    private static final Set<String> FOLDERS = ConcurrentHashMap.newKeySet();

    record Item(long id) {}

    private static Events run(Class<?> tests) {
        return EngineTestKit.engine("junit-jupiter")
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "true")
                .configurationParameter("junit.jupiter.execution.parallel.mode.default", "concurrent")
                .selectors(selectClass(tests))
                .execute()
                .testEvents();
    }

    private static LakeTable items(Lakehouse lake) {
        LakeTable items = lake.newTable("a.items").schema(Item.class).create();
        items.append(List.of(new Item(1), new Item(2)));
        return items;
    }

    @LakehouseTest
    static class Parallel {
        private final Lakehouse ofConstructor;

        Parallel(Lakehouse lake) {
            this.ofConstructor = lake;
        }

        @BeforeEach
        void create(Lakehouse lake) {
            FOLDERS.add(items(lake).location());
        }

        @RepeatedTest(8)
        void seesOnlyItsOwnRows(Lakehouse lake) {
            assertThat(lake).isSameAs(ofConstructor);
            assertThat(lake.table("a.items").scan().count()).isEqualTo(2);
        }
    }

    @Test
    void testsThatRunAtOnceEachHaveALakehouseThatIsThenRemoved() {
        run(Parallel.class).assertStatistics(tests -> tests.succeeded(8).failed(0));

        assertThat(FOLDERS).hasSize(8).noneMatch(folder -> Files.exists(Path.of(folder.replaceFirst("^file:", ""))));
    }

    @LakehouseTest
    static class Leaking {
        @Test
        void leaks(Lakehouse lake) {
            assertThat(items(lake).scan().stream().findFirst()).isPresent();
        }

        @Test
        void closesOrFinishes(Lakehouse lake) {
            LakeTable items = items(lake);
            try (Stream<Row> rows = items.scan().stream()) {
                assertThat(rows.findFirst()).isPresent();
            }
            assertThat(items.scan().stream().toList()).hasSize(2);
            assertThatThrownBy(() -> items.scan().select("nope").list()).hasMessageContaining("nope");
            assertThatThrownBy(() -> items.scan().list(UUID.class)).isInstanceOf(InvalidInputException.class);
            items.upsert(items.scan(), "id");
        }
    }

    @Test
    void aTestThatLeaksAScanFailsAndIsShownWhere() {
        Events tests =
                run(Leaking.class).assertStatistics(all -> all.succeeded(1).failed(1));

        assertThat(tests.failed().stream()
                        .findFirst()
                        .orElseThrow()
                        .getRequiredPayload(TestExecutionResult.class)
                        .getThrowable()
                        .orElseThrow())
                .hasMessageContaining("left a scan open")
                .hasStackTraceContaining("to scan a.items")
                .hasStackTraceContaining("Leaking.leaks(");
    }
}
