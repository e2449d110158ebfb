package dev.lakehouse.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExamplesTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = ';', textBlock = """
            Upserts;      [Stock[item=tea, count=10], Stock[item=jam, count=3], Stock[item=figs, count=12]]
            Undo;         Rows again: 1
            SqlOverCsv;   | 00501 | 2026-03-31 | 1300.00 |
            CopyDatabase; |  2 | bob  |
            ToArrow;      roof\t21.5
            Listening;    web.clicks: replace
            """)
    void prints(String example, String line, @TempDir Path folder) throws ReflectiveOperationException {
        PrintStream console = System.out;
        ByteArrayOutputStream screen = new ByteArrayOutputStream();
        System.setOut(new PrintStream(screen, true, UTF_8));
        try {
            Class.forName("dev.lakehouse.examples." + example)
                    .getMethod("main", String[].class)
                    .invoke(null, (Object) new String[] {folder.toString()});
        } finally {
            System.setOut(console);
        }

        assertThat(screen.toString(UTF_8).lines()).contains(line);
    }
}
