package dev.lakehouse.core.parquet.read;

import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.column.Vector;
import dev.lakehouse.core.filter.Condition;
import dev.lakehouse.core.flow.BatchSource;
import dev.lakehouse.core.flow.Cursor;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.core.parquet.codec.Workbench;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.types.Types.StructType;
import org.apache.parquet.hadoop.metadata.BlockMetaData;

/** The plan for reading one file: what pruning left of it, cut into pieces that can be read in parallel. */
public final class FileScan {
    /** Enough that a piece is worth a task, and few enough that what is read ahead stays in the processor's cache. */
    private static final int BATCHES_PER_PIECE = 4;

    private final InputFile file;
    private final Request request;
    private final Projection projection;
    private final Deque<Cursor<StructVector>> pieces = new ArrayDeque<>();
    private final PruningTally tally = new PruningTally();

    /**
     * What is wanted of every file of a scan.
     *
     * @param schema the schema that field ids refer to
     * @param output columns of that schema, or fields below its structs
     * @param batchBytes the size at which a batch of large rows is cut short
     */
    public record Request(
            Schema schema, StructType output, FieldMatching matching, long batchBytes, Workbench.Pool workbenches) {}

    private FileScan(InputFile file, Request request, Projection projection) {
        this.file = file;
        this.request = request;
        this.projection = projection;
    }

    /** Plans a scan. {@code constants} holds, by field id, the values that all the file's rows are known to have. */
    public static FileScan plan(
            InputFile file, Footer footer, Request request, Map<Integer, Vector> constants, Condition condition) {
        try (FileBytes bytes = new FileBytes(file);
                Workbench bench = request.workbenches().borrow()) {
            FileScan scan = new FileScan(
                    file, request, new Projection(file.location(), footer.root(), request, constants, condition));
            for (BlockMetaData metadata : footer.rowGroups()) {
                RowGroup group = new RowGroup(footer, metadata);
                scan.prune(group, condition, new RowGroupPruner(group, scan.projection, bytes, bench));
            }
            return scan;
        } catch (IOException | RuntimeException e) {
            throw Failures.unreadable(file.location(), e);
        }
    }

    /** Hands out the pieces in the order of their rows. Forgetting each lets its row group's dictionaries be collected. */
    public Cursor<Cursor<StructVector>> pieces() {
        return pieces::pollFirst;
    }

    public PruningTally tally() {
        return tally;
    }

    private void prune(RowGroup group, Condition condition, RowGroupPruner pruner) throws IOException {
        Condition left = pruner.byStatistics(condition);
        if (tally.statistics.skipsIf(left.isFalse())) {
            return;
        }
        left = pruner.byDictionary(left);
        if (tally.dictionaries.skipsIf(left.isFalse())) {
            return;
        }
        left = pruner.byBloomFilter(left);
        if (tally.bloomFilters.skipsIf(left.isFalse())) {
            return;
        }
        BitSet rows = pruner.byPageIndex(left);
        tally.pages.add(group.rowCount(), group.rowCount() - rows.cardinality());
        cut(group, left, rows);
    }

    private void cut(RowGroup group, Condition condition, BitSet rows) {
        int batchRows = (int) Math.max(1, Math.min(BatchSource.BATCH_ROWS, request.batchBytes() / group.rowBytes()));
        int pieceRows = group.isSeekable() ? BATCHES_PER_PIECE * batchRows : group.rowCount();
        for (int first = rows.nextSetBit(0); first >= 0; ) {
            int end = Math.min(group.rowCount(), first + pieceRows);
            Deque<Piece.Range> batches = new ArrayDeque<>();
            while (first >= 0 && first < end) {
                int last = Math.min(Math.min(first + batchRows, end), rows.nextClearBit(first));
                batches.add(new Piece.Range(first, last));
                first = rows.nextSetBit(last);
            }
            pieces.add(new Piece(file, request, projection, group, condition, batches));
        }
    }
}
