package dev.lakehouse.core.read;

import dev.lakehouse.StorageException;
import dev.lakehouse.core.column.KeyIndex;
import dev.lakehouse.core.column.StructBuilder;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.filter.Condition;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The equality delete files of one scope that compare the same columns. Their keys are in one index, the newest first, so
 * a row is looked up once however many files there are.
 */
public final class EqualityDeletes {
    private final List<Integer> fieldIds;
    private final List<DeleteFile> files;
    private @Nullable KeyIndex index;

    EqualityDeletes(List<Integer> fieldIds, List<DeleteFile> files) {
        this.fieldIds = fieldIds;
        this.files = files.stream()
                .sorted(Comparator.<DeleteFile>comparingLong(FileTask::sequenceOf)
                        .reversed())
                .toList();
    }

    Stream<DeleteFile> newerThan(long sequence) {
        return files.stream().takeWhile(file -> FileTask.sequenceOf(file) > sequence);
    }

    /** Returns the condition that a row of a data file is not deleted. */
    Condition survives(long sequence, TableReader reader) {
        List<NestedField> columns = fieldIds.stream().map(reader::field).toList();
        KeyIndex keys = index(columns, reader);
        long applying = newerThan(sequence).mapToLong(DeleteFile::recordCount).sum();
        return new Condition.Joint(columns, (keep, values) -> {
            int[] found = keys.find(values);
            for (int row = 0; row < keep.length; row++) {
                keep[row] &= found[row] == KeyIndex.ABSENT || found[row] >= applying;
            }
        });
    }

    private synchronized KeyIndex index(List<NestedField> columns, TableReader reader) {
        if (index == null) {
            index = reader.context()
                    .keys(
                            List.of(
                                    columns,
                                    files.stream().map(DeleteFile::location).toList()),
                            () -> load(columns, reader));
        }
        return index;
    }

    private KeyIndex load(List<NestedField> columns, TableReader reader) {
        StructType type = StructType.of(columns);
        StructBuilder rows = new StructBuilder(type);
        reader.readUnmasked(files.stream().map(TableReader::whole).toList(), type)
                .drain(batch -> rows.addRange(batch, 0, batch.size()));
        StructVector all = rows.build();
        if (all.size() != files.stream().mapToLong(DeleteFile::recordCount).sum()) {
            throw new StorageException("The equality delete files from "
                    + files.get(0).location() + " on do not have the rows that their manifests say.");
        }
        return new KeyIndex(
                IntStream.range(0, columns.size()).mapToObj(all::field).toList());
    }
}
