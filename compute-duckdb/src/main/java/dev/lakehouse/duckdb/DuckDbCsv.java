package dev.lakehouse.duckdb;

import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.flow.Cursor;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.core.flow.Workers;
import dev.lakehouse.core.text.CsvParser;
import dev.lakehouse.duckdb.engine.Database;
import dev.lakehouse.duckdb.engine.Scratch;
import dev.lakehouse.duckdb.engine.Session;
import dev.lakehouse.duckdb.syntax.SqlText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Parses CSV on a DuckDB of its own, which reaches the files of one load and runs no SQL of a user's. */
public final class DuckDbCsv implements CsvParser.Provider {
    /** For the service loader. */
    public DuckDbCsv() {}

    @Override
    public CsvParser open(Workers workers, List<Path> files) {
        Scratch scratch = new Scratch(workers.spillFolder());
        try {
            return new Parser(scratch, new Database(workers, scratch, files));
        } catch (RuntimeException e) {
            scratch.close();
            throw e;
        }
    }

    private record Parser(Scratch scratch, Database database) implements CsvParser {
        @Override
        public Cursor<StructVector> parse(Path file, Dialect dialect) {
            return read(file, dialect, "skip = 1");
        }

        /** One buffer holds all of the text, however long a line. */
        @Override
        public Cursor<StructVector> parse(String text, Dialect dialect) {
            Path file = scratch.newFile(".csv");
            try {
                long size = Files.size(Files.writeString(file, text)) + 1;
                return read(file, dialect, "new_line = '\\n', max_line_size = " + size + ", buffer_size = " + size)
                        .onClose(() -> Scratch.delete(file));
            } catch (IOException e) {
                throw Failures.translate("write " + file, e);
            }
        }

        private Cursor<StructVector> read(Path file, Dialect dialect, String more) {
            String query = """
                    FROM read_csv(%s, delim = %s, columns = {%s}, allow_quoted_nulls = %s, %s, quote = '"', escape = '"',
                      auto_detect = false, header = false, strict_mode = true, compression = 'none', hive_partitioning = false)""".formatted(
                            SqlText.paths(Stream.of(file)),
                            SqlText.text(String.valueOf(dialect.separator())),
                            IntStream.range(0, dialect.columns())
                                    .mapToObj(i -> "c" + i + ": 'VARCHAR'")
                                    .collect(Collectors.joining(", ")),
                            dialect.quotedEmptyIsNull(),
                            more);
            Session session = database.connect(null);
            try {
                return session.query(query, UnaryOperator.identity()).batches().onClose(session::close);
            } catch (RuntimeException e) {
                session.close();
                throw e;
            }
        }

        @Override
        public void close() {
            try (scratch) {
                database.close();
            }
        }
    }
}
