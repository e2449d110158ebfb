/** Tables that are kept equal to queries of others, and what they were made from. */
@NullMarked
package dev.lakehouse.core.pipeline;

import org.jspecify.annotations.NullMarked;
