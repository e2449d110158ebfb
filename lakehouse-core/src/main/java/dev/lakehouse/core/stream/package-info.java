/** Rows that keep coming: a writer that takes them one at a time, and a reader that follows a table. */
@NullMarked
package dev.lakehouse.core.stream;

import org.jspecify.annotations.NullMarked;
