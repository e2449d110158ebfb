/** Quality rules as a table keeps them. */
@NullMarked
package dev.lakehouse.core.rule;

import org.jspecify.annotations.NullMarked;
