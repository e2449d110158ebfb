/** Lineage for other tools. It needs the dependency {@code io.openlineage:openlineage-java}. */
@NullMarked
package dev.lakehouse.openlineage;

import org.jspecify.annotations.NullMarked;
