/** Runs the cases: starts each contestant's process, compares the answers and prints the standings. */
@NullMarked
package dev.lakehouse.benchmarks;

import org.jspecify.annotations.NullMarked;
