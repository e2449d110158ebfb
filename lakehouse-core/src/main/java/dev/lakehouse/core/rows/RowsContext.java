package dev.lakehouse.core.rows;

import dev.lakehouse.ProgressListener;
import dev.lakehouse.core.mapping.Mappers;

/** What every {@code Rows} of one lakehouse shares. */
public record RowsContext(Mappers mappers, ProgressListener progress) {}
