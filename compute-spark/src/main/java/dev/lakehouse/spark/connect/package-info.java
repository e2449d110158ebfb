/** The client's side of Spark Connect's protocol. */
@NullMarked
package dev.lakehouse.spark.connect;

import org.jspecify.annotations.NullMarked;
