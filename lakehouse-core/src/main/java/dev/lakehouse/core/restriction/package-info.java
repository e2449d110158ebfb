/** Row filters and column masks, as the read path applies them. */
@NullMarked
package dev.lakehouse.core.restriction;

import org.jspecify.annotations.NullMarked;
