/** Spark's SQL as text: names, values, types and tokens, written so that they stay what they are. */
@NullMarked
package dev.lakehouse.spark.text;

import org.jspecify.annotations.NullMarked;
