/** The rows and queries that every contestant is given, and the checksum that their answers are compared by. */
@NullMarked
package dev.lakehouse.benchmarks.data;

import org.jspecify.annotations.NullMarked;
