package dev.lakehouse.core;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String ROOT = "dev.lakehouse.core.";

    /** From the lowest to the highest, as docs/architecture.md draws them. */
    private static final List<String> LAYERS = List.of(
            "column",
            "flow",
            "fetch",
            "filter",
            "restriction",
            "rule",
            "mapping",
            "partition",
            "parquet",
            "sort",
            "storage",
            "metastore",
            "commit",
            "access",
            "rows",
            "jdbc",
            "read",
            "write",
            "change",
            "feed",
            "stream",
            "quality",
            "evolve",
            "refs",
            "inspect",
            "text",
            "load",
            "sql",
            "pipeline",
            "maintenance",
            "cluster",
            "jobs",
            "governance",
            "config",
            "definition",
            "lake");

    @Test
    void noPackageUsesAHigherOne() {
        List<String> upward = new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests()).importPackages("dev.lakehouse.core").stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .filter(use -> use.getTargetClass().getPackageName().startsWith(ROOT)
                                && layer(use.getTargetClass()) > layer(use.getOriginClass()))
                        .map(Object::toString)
                        .toList();

        assertThat(upward).isEmpty();
    }

    private static int layer(JavaClass type) {
        String name = type.getPackageName().substring(ROOT.length()).replaceFirst("\\..*", "");
        assertThat(LAYERS).contains(name);
        return LAYERS.indexOf(name);
    }
}
