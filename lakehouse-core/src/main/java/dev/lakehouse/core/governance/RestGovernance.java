package dev.lakehouse.core.governance;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakehouse.Governance;
import dev.lakehouse.NotFoundException;
import dev.lakehouse.Rows;
import dev.lakehouse.Rule;
import dev.lakehouse.core.access.RuleText;
import dev.lakehouse.core.metastore.AuditTable;
import dev.lakehouse.core.metastore.RestExtension;
import dev.lakehouse.core.rows.RowsContext;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.util.JsonUtil;

/** The {@link Governance} of a Lakehouse server, which decides for the principal of this client's token. */
public record RestGovernance(RestExtension server, RowsContext rows) implements Governance {
    @Override
    public void createPrincipal(String name) {
        server.post("principals", named(name));
    }

    @Override
    public String newSecret(String principal) {
        return server.post("principals/secret", named(principal))
                .required("secret")
                .asText();
    }

    @Override
    public boolean dropPrincipal(String name) {
        try {
            server.post("principals/drop", named(name));
            return true;
        } catch (NotFoundException absent) {
            return false;
        }
    }

    @Override
    public List<String> principals() {
        return JsonUtil.getStringList("principals", server.get("principals", Map.of()));
    }

    private static JsonNode named(String name) {
        return RestExtension.object().put("name", name);
    }

    @Override
    public void add(Rule... rules) {
        server.post("rules", toJson(List.of(rules)));
    }

    @Override
    public void remove(Rule... rules) {
        server.post("rules/remove", toJson(List.of(rules)));
    }

    @Override
    public List<Rule> rules() {
        return rulesIn(server.get("rules", Map.of()));
    }

    @Override
    public List<Rule.Tag> suggestTags(String table) {
        return rulesIn(server.get("suggested-tags", Map.of("table", table))).stream()
                .map(Rule.Tag.class::cast)
                .toList();
    }

    public static JsonNode toJson(List<? extends Rule> rules) {
        return JsonUtil.mapper()
                .valueToTree(Map.of("rules", rules.stream().map(RuleText::write).toList()));
    }

    public static List<Rule> rulesIn(JsonNode json) {
        return JsonUtil.getObjectList("rules", json, RuleText::read);
    }

    @Override
    public List<Match> search(String text) {
        return JsonUtil.getObjectList(
                "matches",
                server.get("search", Map.of("text", text)),
                match -> JsonUtil.mapper().convertValue(match, Match.class));
    }

    @Override
    public Rows audit() {
        return AuditRows.of(rows, token -> {
            JsonNode page = server.get("audit", Map.of("pageToken", token));
            return new AuditTable.Page(
                    JsonUtil.getObjectList("entries", page, RestGovernance::entry),
                    JsonUtil.getStringOrNull("next-page-token", page));
        });
    }

    public static JsonNode toJson(AuditTable.Page page) {
        ObjectNode json = RestExtension.object().put("next-page-token", page.next());
        ArrayNode entries = json.putArray("entries");
        page.entries()
                .forEach(entry -> entries.addObject()
                        .put("at", entry.at().toString())
                        .put("principal", entry.principal())
                        .put("action", entry.action())
                        .put("object", entry.object())
                        .put("allowed", entry.allowed())
                        .put("times", entry.times()));
        return json;
    }

    private static AuditEntry entry(JsonNode json) {
        return new AuditEntry(
                Instant.parse(JsonUtil.getString("at", json)),
                JsonUtil.getString("principal", json),
                JsonUtil.getString("action", json),
                JsonUtil.getString("object", json),
                JsonUtil.getBool("allowed", json),
                JsonUtil.getLong("times", json));
    }

    @Override
    public void pruneAudit(Instant before) {
        server.post("audit/prune", RestExtension.object().put("before", before.toString()));
    }

    @Override
    public String toString() {
        return "Governance of a Lakehouse server";
    }
}
