/** SQL as text: cutting it into tokens, and writing names, values and types so that they stay what they are. */
@NullMarked
package dev.lakehouse.core.sql.syntax;

import org.jspecify.annotations.NullMarked;
