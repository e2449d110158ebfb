package dev.lakehouse.benchmarks.iceberg;

import dev.lakehouse.benchmarks.trial.Job;
import dev.lakehouse.benchmarks.trial.RestTrial;
import dev.lakehouse.benchmarks.trial.Timing;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;

/** Iceberg's reference REST server: its servlet and adapter over its JDBC catalog, on Jetty. It is spared its compression, and checks no token. */
final class ReferenceServer {
    /** As many as ours has, where the default is 2. */
    private static final int CONNECTIONS = 8;

    private ReferenceServer() {}

    static void time(Job job) throws Exception {
        try (JdbcCatalog catalog =
                IcebergTables.catalog(job.database().start(job.folder()), job.folder(), CONNECTIONS)) {
            ServletContextHandler context = new ServletContextHandler(ServletContextHandler.NO_SESSIONS);
            context.addServlet(new RESTCatalogServlet(new RESTCatalogAdapter(catalog)), "/*");
            Server jetty = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            jetty.setHandler(context);
            jetty.start();
            try {
                Timing.runAndSave(job, new RestTrial(job, jetty.getURI().getPort(), "unchecked"));
            } finally {
                jetty.stop();
            }
        }
    }
}
