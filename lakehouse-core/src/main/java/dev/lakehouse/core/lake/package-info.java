/** Wires the parts together, behind the API's interfaces. */
@NullMarked
package dev.lakehouse.core.lake;

import org.jspecify.annotations.NullMarked;
