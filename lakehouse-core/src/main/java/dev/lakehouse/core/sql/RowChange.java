package dev.lakehouse.core.sql;

import dev.lakehouse.core.access.Act;
import dev.lakehouse.core.change.ComputedChange.Action;
import dev.lakehouse.core.sql.syntax.Tokens;
import java.util.List;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/**
 * A DELETE, UPDATE or MERGE, cut into its parts. The tokens of a part that it lacks are empty.
 *
 * @param alias the name by which the statement knows the branch
 * @param others the FROM of an UPDATE, or the source of a MERGE
 * @param sourceAlias the name by which the statement knows those others, if they are one table
 * @param condition what follows WHERE or ON
 */
public record RowChange(
        Verb verb,
        Tokens with,
        Branch branch,
        String alias,
        Tokens others,
        String sourceAlias,
        Tokens condition,
        List<Clause> clauses) {
    /** The kinds of statement. */
    public enum Verb {
        DELETE,
        UPDATE,
        MERGE;

        public Act act() {
            return Act.valueOf(name());
        }

        /** Returns the words that come before a table's name in a message. */
        public String words() {
            return switch (this) {
                case DELETE -> "delete from";
                case UPDATE -> "update";
                case MERGE -> "merge into";
            };
        }

        public String modeProperty() {
            return switch (this) {
                case DELETE -> TableProperties.DELETE_MODE;
                case UPDATE -> TableProperties.UPDATE_MODE;
                case MERGE -> TableProperties.MERGE_MODE;
            };
        }
    }

    /** Where the rows that a clause is about have been found, in the order in which SQL lists clauses. */
    public enum Side {
        BOTH,
        SOURCE,
        TARGET
    }

    /** What becomes of the rows that meet a condition, and no earlier clause's. Without an action they stay. */
    public record Clause(
            Side side, Tokens condition, @Nullable Action action, List<Value> values) {}

    /** An expression for a column. */
    public record Value(String column, Tokens expression) {}
}
