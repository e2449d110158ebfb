package dev.lakehouse.core.governance;

import dev.lakehouse.Governance;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.Privilege;
import dev.lakehouse.Rule;
import dev.lakehouse.Securable;
import dev.lakehouse.core.LakeTest;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** One principal for each built-in role and each privilege, and who among them may do each kind of thing to {@code sales.orders}. */
public enum Who {
    ANYONE("nobody create drop govern reader write alter maintain filtered data_developer data_admin admin"),
    SEES_NAMESPACE("create drop govern reader write alter maintain filtered data_developer data_admin admin"),
    SEES("drop govern reader write alter maintain filtered data_developer data_admin admin"),
    SEES_ALL("reader filtered data_developer data_admin admin"),
    READS("reader write alter maintain filtered data_developer data_admin admin"),
    INSPECTS("reader write alter maintain data_developer data_admin admin"),
    WRITES("write filtered data_developer data_admin admin"),
    MERGES("write data_developer data_admin admin"),
    ALTERS("alter data_developer data_admin admin"),
    ALTERS_OTHERS("alter filtered data_developer data_admin admin"),
    MAINTAINS("maintain data_developer data_admin admin"),
    MAINTAINS_ALL("filtered data_developer data_admin admin"),
    CREATES("create filtered data_developer data_admin admin"),
    DROPS("drop data_admin admin"),
    GOVERNS("govern data_admin admin"),
    DEVELOPS("data_developer data_admin admin"),
    RENAMES("data_admin admin"),
    ADMIN("admin");

    private final String principals;

    Who(String principals) {
        this.principals = principals;
    }

    public List<String> principals() {
        return List.of(principals.split(" "));
    }

    /** Creates whatever of the cast, the table and the view is missing, so that it can be called after each act. */
    public static void setUp(Lakehouse lake) {
        Governance governance = lake.governance();
        if (!lake.namespaceExists("sales")) {
            lake.createNamespace("sales");
        }
        if (!governance.principals().contains("nobody")) {
            ANYONE.principals().stream()
                    .filter(name -> !governance.principals().contains(name))
                    .forEach(governance::createPrincipal);
            for (String name : List.of("create", "drop", "govern", "write", "alter", "maintain")) {
                governance.add(
                        new Rule.Role(name),
                        new Rule.Member(name, name),
                        new Rule.Grant(
                                name, Privilege.valueOf(name.toUpperCase(Locale.ROOT)), Securable.namespace("sales")));
            }
            Stream.of("reader", "data_developer", "data_admin")
                    .forEach(role -> governance.add(new Rule.Member(role, role)));
            governance.add(
                    new Rule.Role("filtered"),
                    new Rule.Member("filtered", "filtered"),
                    new Rule.Member("data_developer", "filtered"));
        }
        if (!lake.tableExists("sales.orders")) {
            lake.newTable("sales.orders").schema(LakeTest.Order.class).key("id").create();
            governance.add(new Rule.RowFilter("filtered", "sales.orders", "id > 5"));
        }
        if (!lake.views().contains("sales.seen")) {
            lake.createView("sales.seen", "select 1 as id");
        }
    }
}
