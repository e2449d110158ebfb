/** Who may use a lakehouse. */
@NullMarked
package dev.lakehouse.core.governance;

import org.jspecify.annotations.NullMarked;
