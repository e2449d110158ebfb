/** The one write path: check rows, cluster and sort them, encode row groups in parallel, roll files, and commit. */
@NullMarked
package dev.lakehouse.core.write;

import org.jspecify.annotations.NullMarked;
