/** The user's view of batches: {@code Rows}, {@code Row} and {@code Batch}, written once for every source of rows. */
@NullMarked
package dev.lakehouse.core.rows;

import org.jspecify.annotations.NullMarked;
