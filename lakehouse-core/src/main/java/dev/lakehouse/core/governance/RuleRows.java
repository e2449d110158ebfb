package dev.lakehouse.core.governance;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.Privilege;
import dev.lakehouse.Rule;
import dev.lakehouse.Securable;
import dev.lakehouse.core.access.Act;
import dev.lakehouse.core.access.Authority;
import dev.lakehouse.core.access.RuleText;
import dev.lakehouse.core.access.Scope;
import dev.lakehouse.core.column.Display;
import dev.lakehouse.core.column.Names;
import dev.lakehouse.core.filter.FilterJson;
import dev.lakehouse.core.metastore.Identifiers;
import dev.lakehouse.core.metastore.RuleTable.Kind;
import dev.lakehouse.core.metastore.RuleTable.Row;
import dev.lakehouse.core.restriction.FieldFilters;
import dev.lakehouse.core.restriction.Masking;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.JsonUtil;

/** Turns rules, which name things, into the rows that are kept, which know tables by UUID and columns by field id, and back. */
record RuleRows(Authority authority) {
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_.:@ -]{0,254}(?<! )");

    /** Where a rule applies, and what it takes to add or remove it. */
    record Site(Act act, Scope scope, boolean exists) {}

    Site siteOf(Rule rule) {
        if (rule instanceof Rule.Grant grant) {
            return site(isOnlyForAll(grant.privilege()) ? Act.ADMINISTER : Act.GOVERN, grant.on());
        } else if (rule instanceof Rule.Owner owner) {
            return site(Act.GOVERN, owner.of());
        } else if (rule instanceof Rule.RowFilter filter) {
            return site(Act.GOVERN, Securable.table(filter.table()));
        } else if (rule instanceof Rule.ColumnMask mask) {
            return site(Act.GOVERN, Securable.table(mask.table()));
        } else if (rule instanceof Rule.Tag tag) {
            return site(Act.GOVERN, Securable.table(tag.table()));
        }
        return new Site(rule instanceof Rule.TagMask ? Act.GOVERN_TAGS : Act.ADMINISTER, Scope.LAKEHOUSE, true);
    }

    static boolean isOnlyForAll(Privilege privilege) {
        return privilege == Privilege.FILES || privilege == Privilege.ADMINISTER;
    }

    private Site site(Act act, Securable object) {
        if (object.kind() == Securable.Kind.LAKEHOUSE) {
            // A name would mean that the caller meant something less than everything.
            return new Site(act, Scope.LAKEHOUSE, object.name().isEmpty());
        } else if (object.kind() == Securable.Kind.NAMESPACE) {
            Namespace namespace = Identifiers.namespace(object.name());
            return new Site(
                    act, Scope.of(namespace), authority.directory().namespaces().exists(namespace));
        }
        TableIdentifier name = Identifiers.table(object.name());
        return authority
                .find(object.kind(), name)
                .map(scope -> new Site(act, scope, true))
                .orElseGet(() -> new Site(act, Scope.named(object.kind(), name), false));
    }

    /** A rule that is to be removed needs only its place, and may name a column that has been dropped. */
    Row rowOf(Rule rule, Scope scope, boolean adding) {
        TableMetadata table = scope.table();
        if (table != null && table.uuid() == null) {
            throw new InvalidInputException("The " + scope
                    + " is so old that it has no UUID for its rules to follow. Any commit gives it one.");
        }
        if (rule instanceof Rule.Role role) {
            return new Row(Kind.ROLE, name(role.name()), "", "", "");
        } else if (rule instanceof Rule.Member member) {
            return new Row(Kind.MEMBER, member.role(), "", member.principal(), "");
        } else if (rule instanceof Rule.Grant grant) {
            check(
                    !isOnlyForAll(grant.privilege()) || scope.equals(Scope.LAKEHOUSE),
                    "The privilege " + grant.privilege() + " is granted only on the lakehouse.");
            return new Row(
                    Kind.GRANT, grant.role(), scope.key(), grant.privilege().name(), "");
        } else if (rule instanceof Rule.Owner owner) {
            check(
                    !scope.equals(Scope.LAKEHOUSE),
                    "The lakehouse has no owner. Give the principal the role admin or data_admin.");
            return new Row(Kind.OWNER, "", scope.key(), "", owner.principal());
        } else if (rule instanceof Rule.TagMask mask) {
            return new Row(
                    Kind.TAG_MASK,
                    mask.role(),
                    "",
                    name(mask.tag()),
                    mask.mask().toString());
        }
        return rowOnTable(rule, scope, requireNonNull(table), adding);
    }

    private static Row rowOnTable(Rule rule, Scope scope, TableMetadata table, boolean adding) {
        if (rule instanceof Rule.RowFilter filter) {
            check(!adding || !filter.condition().isBlank(), "A row filter needs a condition.");
            return new Row(
                    Kind.FILTER,
                    filter.role(),
                    scope.key(),
                    "",
                    adding
                            ? FilterJson.write(FieldFilters.of(filter.condition(), table.schema()))
                                    .toString()
                            : "");
        } else if (rule instanceof Rule.Tag tag) {
            return new Row(Kind.TAG, name(tag.tag()), scope.key(), idOf(tag.column(), table, adding), "");
        }
        Rule.ColumnMask mask = (Rule.ColumnMask) rule;
        if (adding) {
            NestedField column = Names.field(table.schema().asStruct(), mask.column());
            check(
                    Masking.suits(mask.mask(), column),
                    "The mask " + mask.mask() + " does not suit column '" + column.name() + "', which is "
                            + column.type() + ".");
        }
        return new Row(
                Kind.MASK,
                mask.role(),
                scope.key(),
                idOf(mask.column(), table, adding),
                mask.mask().toString());
    }

    private static String idOf(String column, TableMetadata table, boolean adding) {
        return !adding && column.matches("#\\d{1,9}") && table.schema().findField(column) == null
                ? column.substring(1)
                : String.valueOf(Names.field(table.schema().asStruct(), column).fieldId());
    }

    private static String name(String name) {
        check(
                NAME.matcher(name).matches(),
                "The name " + Display.brief(name)
                        + " is not allowed. A role or a tag has up to 255 letters, digits, spaces and _.:@- signs.");
        return name;
    }

    private static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new InvalidInputException(otherwise);
        }
    }

    /** A column that has been dropped, and that old snapshots still have, is named by its id, as in {@code #7}. */
    static Rule ruleOf(Row row, Scope scope) {
        List<Schema> schemas =
                Stream.ofNullable(scope.table()).map(TableMetadata::schema).toList();
        String table = scope.object().name();
        return switch (row.kind()) {
            case ROLE -> new Rule.Role(row.subject());
            case MEMBER -> new Rule.Member(row.subject(), row.detail());
            case GRANT -> new Rule.Grant(row.subject(), Privilege.valueOf(row.detail()), scope.object());
            case OWNER -> new Rule.Owner(row.content(), scope.object());
            case FILTER ->
                new Rule.RowFilter(
                        row.subject(),
                        table,
                        FieldFilters.toSql(JsonUtil.parse(row.content(), FilterJson::read), schemas));
            case MASK ->
                new Rule.ColumnMask(
                        row.subject(),
                        table,
                        FieldFilters.nameOf(Integer.parseInt(row.detail()), schemas),
                        RuleText.mask(row.content()));
            case TAG ->
                new Rule.Tag(table, FieldFilters.nameOf(Integer.parseInt(row.detail()), schemas), row.subject());
            case TAG_MASK -> new Rule.TagMask(row.subject(), row.detail(), RuleText.mask(row.content()));
            case PRINCIPAL, KEY, VERSION -> throw new IllegalArgumentException(row + " is no rule");
        };
    }
}
