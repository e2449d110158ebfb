package dev.lakehouse.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles each block of Java in the README and the docs, as the body of a method of {@code DocsContext}. */
class DocsTest {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```java\n(.*?)^ *```");

    private static final class Block extends SimpleJavaFileObject {
        private final String code;

        Block(String place, String code) {
            super(URI.create("docs:/" + place + ".java"), Kind.SOURCE);
            this.code = code;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return code;
        }
    }

    @Test
    void allTheJavaCompiles(@TempDir Path classes) throws IOException {
        String[] context =
                Files.readString(Path.of("src/test/resources/DocsContext.txt")).split("// BLOCK", 2);
        List<Block> blocks = new ArrayList<>();
        try (Stream<Path> docs = Files.list(Path.of("../docs"))) {
            for (Path page :
                    Stream.concat(Stream.of(Path.of("../README.md")), docs).toList()) {
                String text = Files.readString(page);
                BLOCK.matcher(text)
                        .results()
                        .forEach(block -> blocks.add(new Block(
                                page.getFileName() + "-line-"
                                        + text.substring(0, block.start(1))
                                                .lines()
                                                .count(),
                                context[0].replace("DocsContext", "Block" + blocks.size())
                                        + block.group(1)
                                        + context[1])));
            }
        }
        DiagnosticCollector<JavaFileObject> problems = new DiagnosticCollector<>();

        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        javac.getTask(null, null, problems, List.of("-proc:none", "-d", classes.toString()), null, blocks)
                .call();

        assertThat(blocks).hasSizeGreaterThan(30);
        assertThat(problems.getDiagnostics())
                .filteredOn(problem -> problem.getKind() == Diagnostic.Kind.ERROR)
                .isEmpty();
    }
}
