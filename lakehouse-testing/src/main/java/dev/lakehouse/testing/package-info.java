/** What tests of programs that use a lakehouse need, and the tests that every store has to pass. */
@NullMarked
package dev.lakehouse.testing;

import org.jspecify.annotations.NullMarked;
