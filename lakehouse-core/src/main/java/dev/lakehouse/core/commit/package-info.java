/**
 * The one commit path: write a metadata file, then move the table's pointer to it. A commit is done, failed or unknown,
 * and nothing is deleted when it is unknown.
 */
@NullMarked
package dev.lakehouse.core.commit;

import org.jspecify.annotations.NullMarked;
