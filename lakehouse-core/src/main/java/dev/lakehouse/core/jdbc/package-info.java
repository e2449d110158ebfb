/** The results of other databases, as rows. */
@NullMarked
package dev.lakehouse.core.jdbc;

import org.jspecify.annotations.NullMarked;
