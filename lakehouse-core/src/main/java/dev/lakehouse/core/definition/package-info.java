/** Plans and applies the difference between a table and its definition in a file. */
@NullMarked
package dev.lakehouse.core.definition;

import org.jspecify.annotations.NullMarked;
