package dev.lakehouse.testing;

import static dev.lakehouse.testing.LakeAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

@LakehouseTest
class LakeAssertionsTest {
    private static final Person ADA = new Person(1, "ada", "uk");
    private static final Person BOB = new Person(2, "bob", null);

    private final LakeTable people;

    record Person(long id, String name, String country) {}

    LakeAssertionsTest(Lakehouse lake) {
        people = lake.newTable("a.people")
                .schema(Person.class)
                .key("id")
                .property("owner", "hr")
                .create();
        people.append(List.of(ADA, BOB));
    }

    private static AbstractThrowableAssert<?, ?> failure(ThrowingCallable assertion) {
        return assertThatThrownBy(assertion).isInstanceOf(AssertionError.class);
    }

    @Test
    void whatIsTruePasses() {
        assertThat(people)
                .hasRowCount(2)
                .hasSnapshotCount(1)
                .hasDataFileCount(1)
                .hasColumns("id", "name", "country")
                .hasKey("id")
                .hasProperty("owner", "hr")
                .isSound()
                .rows()
                .hasRowCount(2)
                .contains(BOB)
                .containsExactly(ADA, Map.of("id", 2, "name", "bob"))
                .containsExactlyInAnyOrder(BOB, ADA)
                .hasSameRowsAs(people.scan());
        assertThat(people.scan().where("id > 2").select("name")).isEmpty().hasColumns("name");
    }

    @Test
    void aDifferenceNamesItsRowsAndColumns() {
        failure(() -> assertThat(people.scan()).containsExactly(ADA, new Person(2, "bob", "null")))
                .hasMessage("""
                The rows differ.
                Missing:
                  {id=2, name=bob, country=null}
                    the nearest has country = null in place of 'null'
                Not expected:
                  {id=2, name=bob, country=null}""");
    }

    @Test
    void whatIsFalseFails() {
        failure(() -> assertThat(people.scan()).containsExactly(BOB, ADA)).hasMessageContaining("another order. Row 1");
        failure(() -> assertThat(people.scan()).contains(ADA, ADA)).hasMessageContaining("Missing:\n  {id=1");
        failure(() -> assertThat(people.scan()).hasSameRowsAs(List.of(ADA)))
                .hasMessageContaining("Not expected:\n  {id=2");
        failure(() -> assertThat(people.scan()).isEmpty()).hasMessageContaining("| bob");
        failure(() -> assertThat(people.scan()).hasColumns("id")).hasMessageContaining("[id, name, country]");
        failure(() -> assertThat(people).hasRowCount(3)).hasMessage("Expected a.people to have 3 rows, but found 2.");
        failure(() -> assertThat(people).hasKey("name")).hasMessageContaining("[id]");
        failure(() -> assertThat(people).hasProperty("none", "x")).hasMessageContaining("found null");
    }
}
