package dev.lakehouse.core.sql.statement;

import dev.lakehouse.AlreadyExistsException;
import dev.lakehouse.Rows;
import dev.lakehouse.TableBuilder;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.column.Display;
import dev.lakehouse.core.evolve.Defaults;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.core.metastore.Identifiers;
import dev.lakehouse.core.sql.Catalog;
import dev.lakehouse.core.sql.syntax.SqlText;
import dev.lakehouse.core.sql.syntax.SqlTypes;
import dev.lakehouse.core.sql.syntax.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Types.NestedField;

/** CREATE TABLE, VIEW and NAMESPACE. */
record Create(Context context, Tokens tokens) {
    Rows run() {
        context.checkWritable();
        boolean orReplace = tokens.take("or replace");
        if (tokens.take("table")) {
            return table(orReplace);
        } else if (tokens.take("view")) {
            return view(orReplace);
        } else if (!orReplace && tokens.take("namespace", "schema", "database")) {
            return namespace();
        }
        throw new UnsupportedFeatureException("CREATE makes a TABLE, a VIEW or a NAMESPACE, and nothing temporary, not "
                + Display.brief(tokens.sql()) + ".");
    }

    private Rows namespace() {
        boolean ifAbsent = tokens.take("if not exists");
        String name = tokens.path();
        tokens.expectEnd();
        return unlessThere(ifAbsent, name, () -> {
            context.lake().createNamespace(name);
            return context.done("Created namespace " + name);
        });
    }

    private Rows unlessThere(boolean ifAbsent, String name, Supplier<Rows> create) {
        try {
            return create.get();
        } catch (AlreadyExistsException e) {
            if (ifAbsent) {
                return context.done(name + " exists already");
            }
            throw e;
        }
    }

    /** A name that differs from an existing one only in case means that one, as it does in every other statement. */
    private String name() {
        String name = tokens.path();
        return context.find(name)
                .filter(entry -> !(entry instanceof Catalog.Table table)
                        || table.suffixes().isEmpty())
                .map(entry -> entry.name().toString())
                .orElse(name);
    }

    private Rows view(boolean orReplace) {
        boolean ifAbsent = tokens.take("if not exists");
        TableIdentifier name = Identifiers.table(name());
        List<String> columns = tokens.at("(") ? tokens.parenthesized(Tokens::name) : List.of();
        Map<String, String> properties = new HashMap<>();
        while (takeProperties(properties::put)) {}
        tokens.expect("as");
        Tokens query = columns.isEmpty()
                ? tokens
                : Tokens.join(
                        "SELECT * FROM (",
                        tokens.until(),
                        ") AS renamed(" + columns.stream().map(SqlText::name).collect(Collectors.joining(", ")) + ")");
        return unlessThere(ifAbsent, name.toString(), () -> {
            context.host().views().create(name, context.engine().define(name, query, properties), orReplace);
            return context.done("Created view " + name);
        });
    }

    private boolean takeProperties(BiConsumer<String, String> set) {
        if (tokens.take("comment")) {
            set.accept("comment", tokens.text());
        } else if (tokens.take("tblproperties", "with")) {
            Clauses.properties(tokens).forEach(set);
        } else {
            return false;
        }
        return true;
    }

    private Rows table(boolean orReplace) {
        boolean ifAbsent = tokens.take("if not exists");
        String name = name();
        TableBuilder table = context.lake().newTable(name);
        Schema schema = tokens.at("(") ? columns(table) : null;
        while (takeClause(table) || takeProperties(table::property)) {}
        if (schema == null) {
            tokens.expect("as");
        } else {
            tokens.expectEnd();
            table.schema(schema);
        }
        return unlessThere(ifAbsent, name, () -> {
            if (schema != null && !orReplace) {
                table.create();
                return context.done("Created table " + name);
            }
            Rows rows = schema == null ? context.rows(tokens) : context.lake().rows(schema, List.of());
            return context.report(orReplace ? table.createOrReplaceFrom(rows) : table.createFrom(rows));
        });
    }

    private boolean takeClause(TableBuilder table) {
        if (tokens.take("partitioned by", "partition by")) {
            table.partitionBy(Clauses.terms(tokens));
        } else if (tokens.take("sorted by", "ordered by", "write ordered by")) {
            table.sortBy(Clauses.terms(tokens));
        } else if (tokens.take("primary key")) {
            table.key(Clauses.terms(tokens));
        } else {
            return tokens.take("using iceberg");
        }
        return true;
    }

    private Schema columns(TableBuilder table) {
        SqlTypes types = SqlTypes.ofColumns();
        List<NestedField> columns = new ArrayList<>();
        List<String> key = new ArrayList<>();
        // Creating the table checks its format version.
        Defaults defaults = new Defaults(context.host().writes().rows().mappers(), Defaults.FORMAT_VERSION);
        tokens.parenthesized(any -> {
            if (tokens.take("primary key")) {
                return key.addAll(tokens.parenthesized(Tokens::path));
            }
            Clauses.Column column = Clauses.Column.read(tokens, types, context);
            NestedField.Builder field = NestedField.builder()
                    .withId(types.nextId())
                    .withName(column.name())
                    .ofType(column.type())
                    .isOptional(!column.required())
                    .withDoc(column.comment());
            Literal<?> value = defaults.literal(field.build(), column.defaultValue());
            columns.add(field.withInitialDefault(value).withWriteDefault(value).build());
            return column.key() && key.add(column.name());
        });
        table.key(key.toArray(String[]::new));
        return Failures.translating("describe the table", () -> new Schema(columns));
    }
}
