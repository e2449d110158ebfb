/** How work moves: lazy sequences, the threads that run them ahead of their reader, cancellation and progress. */
@NullMarked
package dev.lakehouse.core.flow;

import org.jspecify.annotations.NullMarked;
