/** Java objects to vectors and back, and one schema's vectors to another's. A value is carried exactly, or refused. */
@NullMarked
package dev.lakehouse.core.mapping;

import org.jspecify.annotations.NullMarked;
