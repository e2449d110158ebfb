package dev.lakehouse.core.sql.statement;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.LakeTable;
import dev.lakehouse.NotFoundException;
import dev.lakehouse.Rows;
import dev.lakehouse.core.sql.Catalog;
import dev.lakehouse.core.sql.syntax.Tokens;

/** DROP TABLE, VIEW and NAMESPACE. */
record Drop(Context context, Tokens tokens) {
    Rows run() {
        context.checkWritable();
        boolean namespace = tokens.take("namespace", "schema", "database");
        boolean view = !namespace && tokens.take("view");
        if (!namespace && !view && !tokens.take("table")) {
            throw tokens.expected("TABLE, VIEW or NAMESPACE");
        }
        boolean ifExists = tokens.take("if exists");
        String name = tokens.path();
        boolean purge = !namespace && !view && tokens.take("purge");
        tokens.expectEnd();
        if (namespace ? context.lake().dropNamespace(name) : view ? dropView(name) : dropTable(name, purge)) {
            return context.done("Dropped " + name);
        } else if (ifExists) {
            return context.done(name + " does not exist");
        }
        throw new NotFoundException(
                "There is no " + (namespace ? "namespace " : view ? "view " : "table ") + name + ".");
    }

    private boolean dropView(String name) {
        Catalog.Entry found = context.find(name).orElse(null);
        if (found instanceof Catalog.Table) {
            throw new InvalidInputException(name + " is a table, not a view.");
        }
        return found != null && context.lake().dropView(found.name().toString());
    }

    private boolean dropTable(String name, boolean purge) {
        if (context.find(name).isEmpty()) {
            return false;
        }
        LakeTable table = context.table(name);
        if (purge) {
            table.maintenance().purge().run();
        }
        return purge || context.lake().dropTable(table.name());
    }
}
