package dev.lakehouse.notebook;

import static dev.lakehouse.notebook.Notebook.html;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehouse.Commit;
import dev.lakehouse.Job;
import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.MaintenanceResult;
import dev.lakehouse.testing.LakehouseTest;
import java.io.StringReader;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

@LakehouseTest
class NotebookTest {
    private static final String MARKUP = "<b onload=\"x\">&'$a$</b>";

    private final Lakehouse lake;
    private final LakeTable table;

    record Item(long id, String kind) {}

    NotebookTest(Lakehouse lake) {
        this.lake = lake;
        this.table = lake.newTable("a.items")
                .schema(Item.class)
                .key("id")
                .partitionBy("kind")
                .create();
    }

    /** Returns the text in each element of a name, as a parser finds it. */
    private static List<String> texts(Object value, String element) throws Exception {
        Document page = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(html(value))));
        NodeList found = page.getElementsByTagName(element);
        return IntStream.range(0, found.getLength())
                .mapToObj(i -> found.item(i).getTextContent())
                .toList();
    }

    @Test
    void usersTextStaysTextWhereverItIsShown() throws Exception {
        table.append(List.of(new Item(1, MARKUP)));
        table.refs().createTag(MARKUP);
        table.alter().document("kind", MARKUP).commit();

        for (Object value :
                List.of(table, table.scan(), table.inspect().refs(), Notebook.history(table), Notebook.files(table))) {
            assertThat(texts(value, "b")).isEmpty();
            assertThat(texts(value, "div").get(0)).contains(MARKUP);
            assertThat(html(value)).contains("mathjax_ignore");
        }
    }

    @Test
    void reportsShowTheirFiguresUnderTheirNames() throws Exception {
        Commit commit = table.append(LongStream.range(0, 1200).mapToObj(id -> new Item(id, "x")));
        table.append(List.of(new Item(-1, "x")));
        Job<MaintenanceResult.Compacted> job = table.maintenance().compact().submit();
        job.await();

        assertThat(texts(commit, "td").get(texts(commit, "th").indexOf("inserted rows")))
                .isEqualTo("1,200");
        assertThat(texts(commit, "td")).contains(String.valueOf(commit.snapshotId()));
        assertThat(texts(table, "td")).containsSubsequence("1,201", "1", "3", "kind", "id", "long", "key");
        assertThat(texts(lake.jobs(), "td"))
                .contains("a.items", "compact", "succeeded")
                .isEqualTo(texts(job, "td"));
        assertThat(texts(table.maintenance().health(), "td")).contains("1,201", "0.0%");
        assertThat(texts(lake, "td")).containsExactly("a.items", "table");
    }

    @Test
    void theGraphHasEachSnapshotItsDescentAndItsRefs() throws Exception {
        assertThat(Notebook.history(table)).hasToString("0 snapshots of a.items");
        table.append(List.of(new Item(1, "x"), new Item(2, "x")));
        table.refs().createBranch("audit");
        table.toBranch("audit").append(List.of(new Item(3, "x")));
        table.delete("id = 1");

        Picture graph = Notebook.history(table);

        assertThat(texts(graph, "circle")).hasSize(3);
        assertThat(texts(graph, "path")).hasSize(2);
        assertThat(texts(graph, "text"))
                .containsSubsequence("delete", "-1", "main", "append", "+1", "audit", "append", "+2");
    }

    @Test
    void theLineageHasEachTableAfterItsSourcesAndALineFromEach() throws Exception {
        lake.newPipeline("p")
                .query("a.both", "select id from a.items natural join a.some")
                .query("a.some", "from a.items")
                .run();

        Picture graph = Notebook.lineage(lake);

        assertThat(texts(graph, "text")).containsExactly("a.items", "a.some", "a.both", "Lineage of 3 tables");
        assertThat(texts(graph, "path")).hasSize(3);
    }

    @Test
    void aLargeTableMakesASmallPage() throws Exception {
        table.append(LongStream.range(0, 100).mapToObj(id -> new Item(id, id + "x".repeat(5000))));

        assertThat(Notebook.files(table))
                .hasToString("100 data files of a.items in 100 partitions, of which these are the largest");
        assertThat(texts(Notebook.files(table), "rect")).hasSize(30);
        assertThat(html(Notebook.files(table)) + html(table.scan())).hasSizeLessThan(20_000);
    }
}
