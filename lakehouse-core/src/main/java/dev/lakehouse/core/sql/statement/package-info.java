/** Statements, each translated into calls of the API. Only their queries, their expressions and their changes of rows reach an engine. */
@NullMarked
package dev.lakehouse.core.sql.statement;

import org.jspecify.annotations.NullMarked;
