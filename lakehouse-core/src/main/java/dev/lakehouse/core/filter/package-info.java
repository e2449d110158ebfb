/**
 * What a filter means. SQL text and typed filters both become a {@link dev.lakehouse.core.filter.Condition}, which judges
 * rows and statistics by the same sets of values, so that pruning cannot disagree with filtering.
 */
@NullMarked
package dev.lakehouse.core.filter;

import org.jspecify.annotations.NullMarked;
