/** Kafka topics and Debezium's change events into tables, exactly once. */
@NullMarked
package dev.lakehouse.kafka;

import org.jspecify.annotations.NullMarked;
