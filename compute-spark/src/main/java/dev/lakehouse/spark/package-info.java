/** Spark as a lakehouse's compute. */
@NullMarked
package dev.lakehouse.spark;

import org.jspecify.annotations.NullMarked;
