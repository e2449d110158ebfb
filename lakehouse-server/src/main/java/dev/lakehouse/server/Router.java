package dev.lakehouse.server;

import dev.lakehouse.core.column.Display;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.jetty.http.HttpStatus;

/** Finds the route of a request. */
final class Router {
    private final List<Template> templates;

    /** The variables are still encoded. */
    record Match(Route route, String name, Map<String, String> variables) {}

    private record Template(Route route, String name, List<String> segments) {
        Optional<Match> match(List<String> path) {
            if (path.size() != segments.size()) {
                return Optional.empty();
            }
            Map<String, String> variables = new HashMap<>();
            for (int i = 0; i < path.size(); i++) {
                String segment = segments.get(i);
                if (segment.startsWith("{")) {
                    variables.put(segment.substring(1, segment.length() - 1), path.get(i));
                } else if (!segment.equals(path.get(i))) {
                    return Optional.empty();
                }
            }
            return Optional.of(new Match(route, name, variables));
        }
    }

    Router(String prefix, List<Route> routes) {
        this.templates = routes.stream()
                .map(route -> new Template(route, route.name(), segments(prefix + route.path())))
                .toList();
    }

    Match match(String method, String encodedPath) {
        List<String> path = segments(encodedPath);
        boolean known = false;
        for (Template template : templates) {
            Optional<Match> match = template.match(path);
            if (match.isPresent() && template.route().endpoint().httpMethod().equals(method)) {
                return match.get();
            }
            known |= match.isPresent();
        }
        throw known
                ? new Refusal(
                        HttpStatus.METHOD_NOT_ALLOWED_405,
                        "This route does not take the method " + Display.brief(method) + ".")
                : new Refusal(
                        HttpStatus.NOT_FOUND_404,
                        "There is no route " + Display.brief(encodedPath)
                                + ". Check the path in the catalog's address.");
    }

    /** A client that was given an address with a slash at its end may double that. Elsewhere, an empty name must not lead to another route. */
    private static List<String> segments(String path) {
        return List.of(path.replace("//v1/", "/v1/").split("/", -1));
    }
}
