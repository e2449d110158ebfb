/** Local files as an Iceberg {@code FileIO}, written so that they survive a crash. */
@NullMarked
package dev.lakehouse.core.storage;

import org.jspecify.annotations.NullMarked;
