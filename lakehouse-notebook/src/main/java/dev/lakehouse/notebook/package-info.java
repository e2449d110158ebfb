/** Tables, pictures and progress in Jupyter and JShell. */
@NullMarked
package dev.lakehouse.notebook;

import org.jspecify.annotations.NullMarked;
