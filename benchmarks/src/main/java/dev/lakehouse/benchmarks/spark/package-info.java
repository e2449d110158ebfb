/** Spark as a contestant. These classes run on Spark's own classpath. */
@NullMarked
package dev.lakehouse.benchmarks.spark;

import org.jspecify.annotations.NullMarked;
