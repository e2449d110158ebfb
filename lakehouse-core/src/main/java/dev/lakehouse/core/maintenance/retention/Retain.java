package dev.lakehouse.core.maintenance.retention;

import dev.lakehouse.Filter;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.MaintenanceResult.RowsDeleted;
import dev.lakehouse.core.column.Names;
import dev.lakehouse.core.column.Times;
import dev.lakehouse.core.maintenance.Operation;
import dev.lakehouse.core.maintenance.Subject;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/** Deletes the rows whose time lies further back than an age. A date or a timestamp without a zone is taken to be in UTC. */
public record Retain(String timeColumn, Duration age) implements Operation.Deleting<RowsDeleted> {
    /** Further back than any column reaches, and near enough for {@code java.time}. */
    private static final Duration FOREVER = Duration.ofDays(365L * 10_000_000);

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
        Type type = column.type();
        if (!Times.isTemporal(type.typeId()) || type.typeId() == Type.TypeID.TIME) {
            throw new InvalidInputException(
                    "Column '" + column.name() + "' is " + type + ". Retention needs a date or a timestamp.");
        } else if (age.isNegative() || age.isZero()) {
            throw new InvalidInputException("The age of rows to retain is " + age + ", and has to be more than zero.");
        }
        OffsetDateTime cutoff = subject.tables()
                .timeline()
                .clock()
                .instant()
                .atOffset(ZoneOffset.UTC)
                .minus(Collections.min(List.of(age, FOREVER)));
        return Filter.col(column.name())
                .lt(
                        type.typeId() == Type.TypeID.DATE
                                ? cutoff.toLocalDate()
                                : Times.hasZone(type) ? cutoff.toInstant() : cutoff.toLocalDateTime());
    }
}
