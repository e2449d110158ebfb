/** Lakehouse as a contestant, through its public API and with default settings. */
@NullMarked
package dev.lakehouse.benchmarks.ours;

import org.jspecify.annotations.NullMarked;
