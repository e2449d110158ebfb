/** What a module implements to take SQL and maintenance to other machines. */
@NullMarked
package dev.lakehouse.core.cluster;

import org.jspecify.annotations.NullMarked;
