/**
 * Columns in memory. Every primitive type is held as longs or as bytes, so each loop over values exists in two forms
 * and no more. A batch of rows is a {@link dev.lakehouse.core.column.StructVector}.
 */
@NullMarked
package dev.lakehouse.core.column;

import org.jspecify.annotations.NullMarked;
