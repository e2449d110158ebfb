package dev.lakehouse.core.governance;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakehouse.Governance;
import dev.lakehouse.NotFoundException;
import dev.lakehouse.core.metastore.RestExtension;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.util.JsonUtil;

/** The {@link Governance} of a Lakehouse server. */
public record RestGovernance(RestExtension server) implements Governance {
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
}
