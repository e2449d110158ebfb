package dev.lakehouse.core.sql.statement;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.NotFoundException;
import dev.lakehouse.Rows;
import dev.lakehouse.core.metastore.Identifiers;
import dev.lakehouse.core.sql.Catalog;
import dev.lakehouse.core.sql.syntax.Tokens;
import java.util.List;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.apache.iceberg.Schema;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.jspecify.annotations.Nullable;

/** SHOW, DESCRIBE and EXPLAIN. */
record Show(Context context, Tokens tokens) {
    record NamespaceRow(String namespace) {}

    record TableRow(String namespace, String tableName) {}

    record ViewRow(String namespace, String viewName) {}

    record PropertyRow(String key, String value) {}

    record ColumnRow(
            String colName,
            String dataType,
            boolean nullable,
            @Nullable String comment) {}

    record DefinitionRow(String dialect, String sql) {}

    Rows show() {
        Lakehouse lake = context.lake();
        if (tokens.take("tables", "all tables")) {
            return list(TableRow.class, TableRow::new, lake.tables());
        } else if (tokens.take("views")) {
            return list(ViewRow.class, ViewRow::new, lake.views());
        } else if (tokens.take("namespaces", "schemas", "databases")) {
            tokens.expectEnd();
            return context.report(
                    NamespaceRow.class,
                    lake.namespaces().stream().map(NamespaceRow::new).toList());
        } else if (tokens.take("columns from", "columns in")) {
            return describe();
        } else if (tokens.take("tblproperties")) {
            return context.report(
                    PropertyRow.class,
                    new TreeMap<>(context.table(lastName()).properties())
                            .entrySet().stream()
                                    .map(entry -> new PropertyRow(entry.getKey(), entry.getValue()))
                                    .toList());
        } else if (tokens.take("create view")) {
            return definitions(lastName());
        }
        throw tokens.expected("TABLES, VIEWS, NAMESPACES, COLUMNS FROM, TBLPROPERTIES or CREATE VIEW");
    }

    private String lastName() {
        String name = tokens.path();
        tokens.expectEnd();
        return name;
    }

    private <T extends Record> Rows list(Class<T> type, BiFunction<String, String, T> row, List<String> names) {
        String namespace = tokens.take("in", "from") ? tokens.path() : null;
        tokens.expectEnd();
        if (namespace != null && !context.lake().namespaceExists(namespace)) {
            throw new NotFoundException("There is no namespace " + namespace + ".");
        }
        return context.report(
                type,
                names.stream()
                        .map(Identifiers::table)
                        .filter(name ->
                                namespace == null || name.namespace().toString().equals(namespace))
                        .map(name -> row.apply(name.namespace().toString(), name.name()))
                        .toList());
    }

    private Rows definitions(String name) {
        if (!(context.require(name) instanceof Catalog.View found)) {
            throw new InvalidInputException(name + " is a table, not a view.");
        }
        return context.report(
                DefinitionRow.class,
                found.view().currentVersion().representations().stream()
                        .filter(SQLViewRepresentation.class::isInstance)
                        .map(SQLViewRepresentation.class::cast)
                        .map(text -> new DefinitionRow(text.dialect(), text.sql()))
                        .toList());
    }

    /** Types have Iceberg's names. */
    Rows describe() {
        tokens.take("table", "view", "query");
        return context.report(
                ColumnRow.class,
                schema().columns().stream()
                        .map(column -> new ColumnRow(
                                column.name(), column.type().toString(), column.isOptional(), column.doc()))
                        .toList());
    }

    private Schema schema() {
        if (Statements.isQuery(tokens)) {
            return context.rows(tokens).schema();
        }
        Tokens name = tokens.copy();
        Catalog.Entry entry = context.require(lastName());
        if (entry instanceof Catalog.Table table && table.suffixes().isEmpty()) {
            return table.table().restriction().visible(table.table().metadata().schema());
        }
        return entry instanceof Catalog.View found
                ? found.view().schema()
                : context.rows(Tokens.join("SELECT * FROM", name)).schema();
    }

    Rows explain() {
        if (!Statements.isQuery(tokens)) {
            throw tokens.expected("a query");
        }
        return context.engine().explain(tokens);
    }
}
