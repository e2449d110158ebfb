/** What users call. Start at {@link dev.lakehouse.Lakehouse}. */
@NullMarked
package dev.lakehouse;

import org.jspecify.annotations.NullMarked;
