/** Setting a table's quality rules, and checking the table against them. */
@NullMarked
package dev.lakehouse.core.quality;

import org.jspecify.annotations.NullMarked;
