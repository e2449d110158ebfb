/** The command line. Each command only calls the library, and prints what it returns. */
@NullMarked
package dev.lakehouse.cli;

import org.jspecify.annotations.NullMarked;
