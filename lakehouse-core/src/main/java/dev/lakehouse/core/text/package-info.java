/**
 * Reads CSV and JSON as people save them: where the table starts in a file, what its values say about their columns'
 * types and spellings, and which rows are bad.
 */
@NullMarked
package dev.lakehouse.core.text;

import org.jspecify.annotations.NullMarked;
