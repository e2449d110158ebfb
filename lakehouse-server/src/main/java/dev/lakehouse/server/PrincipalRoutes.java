package dev.lakehouse.server;

import dev.lakehouse.Governance;
import dev.lakehouse.NotFoundException;
import dev.lakehouse.core.column.Display;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.util.JsonUtil;

/** Lets the admin manage principals. Names are in the body, where any name fits. */
record PrincipalRoutes(Governance governance) {
    List<Route> all() {
        Route.Replay done = (call, outcome) -> Reply.NO_CONTENT;
        return Stream.of(
                        Route.ours(
                                "GET", "principals", call -> Reply.of(Map.of("principals", governance.principals()))),
                        Route.ours("POST", "principals", this::create).replaying(done),
                        Route.ours(
                                "POST",
                                "principals/secret",
                                call -> Reply.secret(Map.of("secret", governance.newSecret(name(call))))),
                        Route.ours("POST", "principals/drop", this::drop).replaying(done))
                .map(route -> route.openTo(Route.Access.ADMIN))
                .toList();
    }

    private Reply create(Call call) {
        governance.createPrincipal(name(call));
        return Reply.NO_CONTENT;
    }

    private Reply drop(Call call) {
        if (!governance.dropPrincipal(name(call))) {
            throw new NotFoundException("There is no principal " + Display.brief(name(call)) + ".");
        }
        return Reply.NO_CONTENT;
    }

    private static String name(Call call) {
        return JsonUtil.getString("name", call.json());
    }
}
