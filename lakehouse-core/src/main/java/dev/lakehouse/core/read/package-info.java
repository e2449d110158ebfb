/** The one read path: choose a snapshot, prune its manifests and files, and read what is left in parallel. */
@NullMarked
package dev.lakehouse.core.read;

import org.jspecify.annotations.NullMarked;
