/** Reads DataOS manifests and the definitions of tables, or lists all their mistakes. */
@NullMarked
package dev.lakehouse.core.config;

import org.jspecify.annotations.NullMarked;
