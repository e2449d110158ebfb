package dev.lakehouse.core.change;

import dev.lakehouse.Assignments;
import dev.lakehouse.Commit;
import dev.lakehouse.Filter;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.write.TableWriter;
import org.apache.iceberg.TableProperties;

/** Gives new values to some columns of the rows that match a filter. */
public final class Update {
    private Update() {}

    public static Commit run(Changing call, Filter filter, Assignments assignments) {
        if (assignments.all().isEmpty()) {
            throw new InvalidInputException("update needs at least one assignment.");
        }
        return call.commit("update", table -> {
            Attempt attempt = new Attempt(call, table, TableProperties.UPDATE_MODE, Overwrite.matching(filter, table));
            Sides sides = new Sides(attempt.schema().asStruct(), null, false);
            NewValues values = new NewValues(
                    call.writes().rows(),
                    sides,
                    TableWriter.withLineage(table.metadata()),
                    NewValues.Base.TARGET,
                    assignments);
            return attempt.finish(attempt.read(
                            attempt.located(Sides.columnsOf(attempt.schema().asStruct(), values.used()), true))
                    .map(rows -> attempt.admit(rows, values.apply(new Pairs(rows, null)))));
        });
    }
}
