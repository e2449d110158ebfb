/** Rows to and from Apache Arrow. */
@NullMarked
package dev.lakehouse.arrow;

import org.jspecify.annotations.NullMarked;
