package dev.lakehouse.core.stream;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.StreamWriter;
import dev.lakehouse.core.commit.Advance;
import dev.lakehouse.core.commit.TableVersion;
import dev.lakehouse.core.write.WriteContext;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * The description of a {@link StreamWriter}.
 *
 * @param tables opens the latest version, for the caller to append to
 */
public record StreamSettings(
        String source, WriteContext context, Supplier<TableVersion> tables, Duration age, long bytes)
        implements StreamWriter.Builder {
    public StreamSettings {
        Advance.checkSource(source);
        if (age.isNegative() || age.isZero() || bytes <= 0) {
            throw new InvalidInputException("A stream commits after a time and at a size that are above zero, not "
                    + age + " and " + bytes + " bytes.");
        }
    }

    public StreamSettings(String source, WriteContext context, Supplier<TableVersion> tables) {
        this(source, context, tables, Duration.ofMinutes(1), 1L << 30);
    }

    @Override
    public StreamWriter.Builder commitEvery(Duration limit) {
        return new StreamSettings(source, context, tables, limit, bytes);
    }

    @Override
    public StreamWriter.Builder commitAt(long limit) {
        return new StreamSettings(source, context, tables, age, limit);
    }

    @Override
    public StreamWriter open() {
        return new Intake(this, new SegmentWriter(this));
    }

    @Override
    public String toString() {
        return "Stream " + source + ", which awaits open()";
    }
}
