/** Copies users' files into tables, through the one reader and the one writer. */
@NullMarked
package dev.lakehouse.core.load;

import org.jspecify.annotations.NullMarked;
