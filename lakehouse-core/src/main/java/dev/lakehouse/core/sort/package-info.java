/** Sorts batches of any number in bounded memory. Every order is first turned into keys that compare as unsigned bytes. */
@NullMarked
package dev.lakehouse.core.sort;

import org.jspecify.annotations.NullMarked;
