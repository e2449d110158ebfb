/** Decides what a principal may do, for the library and the server alike, and records each decision. */
@NullMarked
package dev.lakehouse.core.access;

import org.jspecify.annotations.NullMarked;
