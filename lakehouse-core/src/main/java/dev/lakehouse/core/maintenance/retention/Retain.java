package dev.lakehouse.core.maintenance.retention;

import dev.lakehouse.Filter;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.MaintenanceResult.RowsDeleted;
import dev.lakehouse.core.column.Names;
import dev.lakehouse.core.column.Times;
import dev.lakehouse.core.maintenance.Operation;
import dev.lakehouse.core.maintenance.Subject;
import java.time.Duration;
import org.apache.iceberg.types.Types.NestedField;

/** Deletes the rows whose time lies further back than an age. A date or a timestamp without a zone is taken to be in UTC. */
public record Retain(String timeColumn, Duration age) implements Operation.Deleting<RowsDeleted> {
    @Override
    public void check(Subject subject) {
        tooOld(subject);
    }

    @Override
    public RowsDeleted run(Subject subject) {
        return new RowsDeleted(subject.delete(tooOld(subject)));
    }

    @Override
    public RowsDeleted dryRun(Subject subject) {
        return new RowsDeleted(subject.reader().count(subject.files(subject.bind(tooOld(subject)))));
    }

    /** A day goes once all of it has reached the age. */
    private Filter tooOld(Subject subject) {
        NestedField column = Names.field(subject.metadata().schema().asStruct(), timeColumn);
        Times.checkDated(column, "Retention");
        if (age.isNegative() || age.isZero()) {
            throw new InvalidInputException("The age of rows to retain is " + age + ", and has to be more than zero.");
        }
        return Filter.col(column.name())
                .lt(Times.before(
                        column.type(), subject.tables().timeline().clock().instant(), age));
    }
}
