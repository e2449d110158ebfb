/** What core asks of the module that runs SQL, and the views that such a module reads. */
@NullMarked
package dev.lakehouse.core.sql;

import org.jspecify.annotations.NullMarked;
