/** Short programs that show the library at work. */
@NullMarked
package dev.lakehouse.examples;

import org.jspecify.annotations.NullMarked;
