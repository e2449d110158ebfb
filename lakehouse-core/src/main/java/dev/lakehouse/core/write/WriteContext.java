package dev.lakehouse.core.write;

import dev.lakehouse.core.flow.Workers;
import dev.lakehouse.core.parquet.codec.Workbench;
import dev.lakehouse.core.rows.RowsContext;

/** What the writes of one lakehouse share. */
public record WriteContext(Workers workers, Workbench.Pool workbenches, RowsContext rows) {}
