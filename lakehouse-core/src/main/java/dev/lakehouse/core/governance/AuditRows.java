package dev.lakehouse.core.governance;

import dev.lakehouse.Governance;
import dev.lakehouse.Rows;
import dev.lakehouse.core.mapping.JavaSchema;
import dev.lakehouse.core.metastore.AuditTable;
import dev.lakehouse.core.rows.ObjectRows;
import dev.lakehouse.core.rows.RowsContext;
import java.util.Collections;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The audit trail as rows, which are fetched a page at a time. */
final class AuditRows {
    private AuditRows() {}

    static Rows of(RowsContext context, Function<String, AuditTable.Page> pages) {
        Iterable<Governance.AuditEntry> entries = () -> new Iterator<>() {
            private Iterator<Governance.AuditEntry> page = Collections.emptyIterator();
            private @Nullable String next = "";

            @Override
            public boolean hasNext() {
                while (!page.hasNext() && next != null) {
                    AuditTable.Page fetched = pages.apply(next);
                    page = fetched.entries().iterator();
                    next = fetched.next();
                }
                return page.hasNext();
            }

            @Override
            public Governance.AuditEntry next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                return page.next();
            }
        };
        return new ObjectRows(context, JavaSchema.of(Governance.AuditEntry.class), entries);
    }
}
