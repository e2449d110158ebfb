package dev.lakehouse.cli;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.Lakehouse;
import dev.lakehouse.micrometer.LakeMetrics;
import dev.lakehouse.server.LakehouseServer;
import dev.lakehouse.server.OidcIssuer;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        sortOptions = false,
        description = {
            "Serves the lakehouse as an Iceberg REST catalog, and runs its jobs, until it is stopped.",
            "The admin's token is " + ServeCommand.ADMIN_TOKEN
                    + ". Without that, the first start makes one and prints it."
        })
final class ServeCommand extends LastingCommand {
    static final String ADMIN_TOKEN = "LAKEHOUSE_ADMIN_TOKEN";
    private static final String TLS_PASSWORD = "LAKEHOUSE_TLS_PASSWORD";

    @Option(names = "--port", paramLabel = "N", description = "The default is 8181, and 0 takes any that is free.")
    private @Nullable Integer port;

    @Option(names = "--host", description = "The address to listen on. The default is 127.0.0.1.")
    private @Nullable String host;

    @Option(names = "--path", description = "A prefix for every route, such as /retail.")
    private @Nullable String path;

    @Option(
            names = "--tls",
            paramLabel = "FILE",
            description = "A PKCS #12 file with a key and certificate. Its password is " + TLS_PASSWORD + ".")
    private @Nullable Path keyStore;

    @Option(
            names = "--vend-credentials",
            description = "Gives clients storage credentials for the tables that they may use.")
    private boolean vending;

    @CommandLine.ArgGroup(exclusive = false)
    private @Nullable Oidc oidc;

    /** Made late, because making it starts SLF4J. */
    private @Nullable PrometheusMeterRegistry meters;

    static final class Oidc {
        @Option(
                names = "--oidc-issuer",
                paramLabel = "URL",
                required = true,
                description = "Also accepts the tokens of this issuer.")
        private String issuer = "";

        @Option(
                names = "--oidc-audience",
                paramLabel = "NAME",
                required = true,
                description = "The audience that those tokens need.")
        private String audience = "";

        @Option(
                names = "--oidc-claim",
                paramLabel = "NAME",
                description = "The claim that names the principal. The default is sub.")
        private @Nullable String claim;

        OidcIssuer toIssuer() {
            return with(OidcIssuer.at(issuer, audience), claim, OidcIssuer::principalClaim);
        }
    }

    @Override
    Lakehouse.Builder describeOnceLogging(Root root) {
        meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        return root.builder().listener(new LakeMetrics(meters));
    }

    @Override
    void run(Lakehouse lake) {
        LakehouseServer.Builder builder = LakehouseServer.on(lake).meters(requireNonNull(meters));
        Optional.ofNullable(port).ifPresent(builder::port);
        Optional.ofNullable(host).ifPresent(builder::host);
        Optional.ofNullable(path).ifPresent(builder::path);
        Optional.ofNullable(keyStore)
                .ifPresent(file -> builder.tls(file, variable(TLS_PASSWORD).orElse("")));
        Optional.ofNullable(oidc).map(Oidc::toIssuer).ifPresent(builder::oidc);
        if (vending) {
            builder.vendCredentials();
        }
        variable(ADMIN_TOKEN)
                .filter(token -> !token.isBlank())
                .map(String::strip)
                .ifPresent(builder::adminToken);
        try (LakehouseServer server = builder.start()) {
            server.newAdminToken()
                    .ifPresent(token -> out().println("The admin token, which is not shown again: " + token));
            out().println("Serving at " + server.uri());
            awaitStop();
        }
    }
}
