/** Serves a lakehouse as an Iceberg REST catalog. Start at {@link dev.lakehouse.server.LakehouseServer}. */
@NullMarked
package dev.lakehouse.server;

import org.jspecify.annotations.NullMarked;
