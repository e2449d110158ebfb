package dev.lakehouse.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.core.Programs;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Test;

class LifecycleTest extends ServerTest {
    @Test
    void aStopLetsARequestEndAndLeavesNoThread() throws Exception {
        newOrders().create();
        CountDownLatch committing = new CountDownLatch(1);
        Semaphore goOn = new Semaphore(0);
        server.close();
        reopen(builder -> builder.listener(event -> {
            committing.countDown();
            goOn.acquireUninterruptibly();
        }));
        restart(UnaryOperator.identity());
        CompletableFuture<Http.Answer> commit =
                CompletableFuture.supplyAsync(() -> http.post(ORDERS, "{" + setProperty("k", "v") + "}"));
        committing.await();

        CompletableFuture<Void> stop = CompletableFuture.runAsync(server::close);
        await().until(() -> catchThrowable(() -> new Socket(InetAddress.getLoopbackAddress(), server.port()).close())
                instanceof ConnectException);
        Thread.sleep(300);
        assertThat(stop).isNotDone();
        goOn.release();

        assertThat(commit.get().ok().at("/metadata/location").asText()).contains("orders");
        stop.get();
        await().until(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().matches("lakehouse-server.*|Scheduler.*")));
    }

    @Test
    void healthFollowsTheMetastoreAndMetricsCountByRoute() {
        newOrders().create();
        http.get(ORDERS);
        http.get("/v1/namespaces/sales/tables/secret_name");
        stockClient(Map.of("token", TOKEN))
                .loadTable(TableIdentifier.parse("sales.orders"))
                .newFastAppend()
                .commit();

        await().untilAsserted(() -> assertThat(http.get("/metrics").response().body())
                .contains(
                        "lakehouse_server_requests_seconds_count{route=\"GET /v1/namespaces/{namespace}/tables/{table}\",status=\"404\"} 1")
                .contains("lakehouse_server_reports_total{type=\"commit_report\"} 1")
                .doesNotContain("secret_name"));
        assertThat(Http.to(server.uri()).get("/health").ok().get("status").asText())
                .isEqualTo("UP");
        lake.close();
        assertThat(Http.to(server.uri()).get("/health").status()).isEqualTo(503);
    }

    @Test
    void withAKeyItSpeaksOnlyTls() throws Exception {
        Path keys = folder.resolve("keys.p12");
        Programs.run(
                folder,
                List.of(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=lake",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-keystore",
                        keys.toString(),
                        "-storepass",
                        "open-sesame"));
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(KeyStore.getInstance(keys.toFile(), "open-sesame".toCharArray()));
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);

        restart(builder -> builder.tls(keys, "open-sesame"));

        assertThat(server.uri()).startsWith("https://127.0.0.1:");
        assertThat(new Http(HttpClient.newBuilder().sslContext(tls).build(), server.uri(), http.headers())
                        .get("/v1/config")
                        .status())
                .isEqualTo(200);
        assertThatThrownBy(() -> Http.to(server.uri().replace("https", "http")).get("/health"))
                .hasCauseInstanceOf(IOException.class);
        assertThatThrownBy(() -> serverOn(lake).tls(keys, "wrong-word").start())
                .isInstanceOf(InvalidInputException.class)
                .hasMessageNotContaining("wrong-word");
    }

    @Test
    void whatCannotBeServedIsRefusedAtTheStart() {
        assertThat(server.uri()).startsWith("http://127.0.0.1:");
        assertThatThrownBy(() -> serverOn(client()).start()).hasMessageContaining("itself the client");
        assertThatThrownBy(() -> serverOn(closeLater(Lakehouse.builder()
                                .local(folder.resolve("lake"))
                                .readOnly()
                                .build()))
                        .start())
                .hasMessageContaining("readOnly()");
        assertThatThrownBy(() -> serverOn(lake).adminToken(" ")).isInstanceOf(InvalidInputException.class);
        assertThatThrownBy(() -> serverOn(lake).path("/a/../b")).isInstanceOf(InvalidInputException.class);
    }

    private Socket beginCommit(String token, String body) throws IOException {
        Socket socket = closeLater(new Socket(InetAddress.getLoopbackAddress(), server.port()));
        socket.getOutputStream()
                .write(("POST " + ORDERS + " HTTP/1.1\r\nHost: lake\r\nAuthorization: Bearer " + token
                                + "\r\nExpect: 100-continue\r\nContent-Length: " + body.length() + "\r\n\r\n")
                        .getBytes(UTF_8));
        return socket;
    }

    @Test
    void aStopWaitsForABodyThatIsStillComing() throws Exception {
        LakeTable orders = newOrders().create();
        String body = ("{" + setProperty("k", "v") + "}").replace('\'', '"');
        Socket socket = beginCommit(TOKEN, body);
        BufferedReader reply = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
        assertThat(reply.readLine()).contains("100 Continue");

        CompletableFuture<Void> stop = CompletableFuture.runAsync(server::close);
        Thread.sleep(500);
        socket.getOutputStream().write(body.getBytes(UTF_8));

        assertThat(reply.lines().limit(2)).contains("HTTP/1.1 200 OK");
        stop.get();
        assertThat(orders.properties()).containsEntry("k", "v");
    }

    @Test
    void aRefusalBeforeTheBodySaysThatTheConnectionEnds() throws IOException {
        assertThat(new String(beginCommit("wrong", "{}").getInputStream().readAllBytes(), UTF_8))
                .startsWith("HTTP/1.1 401")
                .contains("Connection: close");
        assertThat(http.get(ORDERS + "%00").header("Connection")).isEqualTo("close");
        assertThat(http.get(ORDERS).header("Connection")).isEmpty();
    }
}
