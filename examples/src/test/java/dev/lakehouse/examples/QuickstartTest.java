package dev.lakehouse.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehouse.Lakehouse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QuickstartTest {
    @Test
    void runsOnMadeUpOrdersAndThenOnOneOfTheirFiles(@TempDir Path folder) throws IOException {
        ByteArrayOutputStream screen = new ByteArrayOutputStream();
        try (Lakehouse lake = Lakehouse.local(folder)) {
            Quickstart quickstart = new Quickstart(lake, new PrintStream(screen, true, UTF_8));
            quickstart.withOrders();
            assertThat(screen.toString(UTF_8))
                    .contains(
                            "Appended 1,000,000 rows",
                            "11 of 13 skipped",
                            "| ada ",
                            "1,000,002 rows now, and had 1,000,000");

            try (Stream<Path> firstDay = Files.find(
                    folder,
                    5,
                    (path, attributes) -> path.toString().endsWith("-00000.parquet") && attributes.size() > 3_000)) {
                quickstart.withFile(firstDay.findFirst().orElseThrow());
            }
            assertThat(screen.toString(UTF_8)).contains("86,402 rows now, and had 86,400");
        }
    }
}
