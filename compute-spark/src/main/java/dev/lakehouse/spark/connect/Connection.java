package dev.lakehouse.spark.connect;

import dev.lakehouse.core.flow.Workers;
import dev.lakehouse.spark.driver.Address;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NegotiationType;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.nio.NioEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioSocketChannel;
import io.grpc.stub.MetadataUtils;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.spark.connect.proto.AnalyzePlanRequest;
import org.apache.spark.connect.proto.ConfigRequest;
import org.apache.spark.connect.proto.ConfigResponse;
import org.apache.spark.connect.proto.DataType;
import org.apache.spark.connect.proto.ExecutePlanRequest;
import org.apache.spark.connect.proto.InterruptRequest;
import org.apache.spark.connect.proto.KeyValue;
import org.apache.spark.connect.proto.Plan;
import org.apache.spark.connect.proto.Relation;
import org.apache.spark.connect.proto.ReleaseSessionRequest;
import org.apache.spark.connect.proto.SQL;
import org.apache.spark.connect.proto.SparkConnectServiceGrpc;
import org.apache.spark.connect.proto.UserContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A channel to one Spark Connect server. Its calls name a session, which the server makes when it first hears of it. */
public final class Connection implements AutoCloseable {
    /** Spark fills an Arrow batch up to about 90 MB, and a last row may go beyond that. */
    private static final int MAX_MESSAGE_BYTES = 1 << 30;

    private static final int MAX_ERROR_BYTES = 1 << 20;

    /** A server ends the connections that ping it more often than every five minutes. */
    private static final int PING_MINUTES = 6;

    private static final Duration FAREWELL = Duration.ofSeconds(2);
    private static final UserContext USER =
            UserContext.newBuilder().setUserId("lakehouse").build();

    private final Address address;
    private final EventLoopGroup network;
    private final ManagedChannel channel;

    @SuppressWarnings("deprecation") // Its successor is not in the older gRPC that an application may have.
    public Connection(Address address, Workers workers) {
        this.address = address;
        this.network = new NioEventLoopGroup(1, (ThreadFactory) task -> workers.newThread("lakehouse-spark", task));
        Metadata headers = new Metadata();
        if (address.token() != null) {
            headers.put(
                    Metadata.Key.of("Authorization", Metadata.ASCII_STRING_MARSHALLER), "Bearer " + address.token());
        }
        this.channel = NettyChannelBuilder.forAddress(address.host(), address.port())
                .negotiationType(address.tls() ? NegotiationType.TLS : NegotiationType.PLAINTEXT)
                .eventLoopGroup(network)
                .channelType(NioSocketChannel.class)
                .directExecutor()
                .offloadExecutor(workers.requests())
                .intercept(MetadataUtils.newAttachHeadersInterceptor(headers))
                .maxInboundMessageSize(MAX_MESSAGE_BYTES)
                .maxInboundMetadataSize(MAX_ERROR_BYTES)
                .keepAliveTime(PING_MINUTES, TimeUnit.MINUTES)
                .build();
    }

    public Address address() {
        return address;
    }

    public void configure(String session, Map<String, String> settings, Duration limit) {
        ConfigRequest.Set.Builder set = ConfigRequest.Set.newBuilder();
        settings.forEach(
                (key, value) -> set.addPairs(KeyValue.newBuilder().setKey(key).setValue(value)));
        config(session, ConfigRequest.Operation.newBuilder().setSet(set), limit);
    }

    public void unset(String session, Collection<String> keys, Duration limit) {
        config(
                session,
                ConfigRequest.Operation.newBuilder()
                        .setUnset(ConfigRequest.Unset.newBuilder().addAllKeys(keys)),
                limit);
    }

    /** Returns the settings whose keys start so, by the rest of their keys. It tries to connect at once, however lately that has failed. */
    public Map<String, String> settings(String session, String prefix, Duration limit) {
        channel.resetConnectBackoff();
        return config(
                        session,
                        ConfigRequest.Operation.newBuilder()
                                .setGetAll(ConfigRequest.GetAll.newBuilder().setPrefix(prefix)),
                        limit)
                .getPairsList()
                .stream()
                .collect(Collectors.toMap(KeyValue::getKey, KeyValue::getValue));
    }

    private ConfigResponse config(String session, ConfigRequest.Operation.Builder operation, Duration limit) {
        return stub(limit)
                .config(ConfigRequest.newBuilder()
                        .setSessionId(session)
                        .setUserContext(USER)
                        .setOperation(operation)
                        .build());
    }

    public DataType.Struct describe(String session, String query, @Nullable Duration limit) {
        return stub(limit)
                .analyzePlan(AnalyzePlanRequest.newBuilder()
                        .setSessionId(session)
                        .setUserContext(USER)
                        .setSchema(AnalyzePlanRequest.Schema.newBuilder().setPlan(plan(query)))
                        .build())
                .getSchema()
                .getSchema()
                .getStruct();
    }

    /** Starts a statement. */
    public Execution execute(String session, String statement, @Nullable Duration limit) {
        String id = UUID.randomUUID().toString();
        return new Execution(
                channel.newCall(SparkConnectServiceGrpc.getExecutePlanMethod(), CallOptions.DEFAULT),
                ExecutePlanRequest.newBuilder()
                        .setSessionId(session)
                        .setUserContext(USER)
                        .setOperationId(id)
                        .setPlan(plan(statement))
                        .build(),
                limit,
                () -> farewell(server -> server.interrupt(InterruptRequest.newBuilder()
                        .setSessionId(session)
                        .setUserContext(USER)
                        .setInterruptType(InterruptRequest.InterruptType.INTERRUPT_TYPE_OPERATION_ID)
                        .setOperationId(id)
                        .build())));
    }

    /** Ends a session, and whatever it is running. */
    public void release(String session) {
        farewell(server -> server.releaseSession(ReleaseSessionRequest.newBuilder()
                .setSessionId(session)
                .setUserContext(USER)
                .build()));
    }

    /** An interrupted thread still gets to say it, and a server that is gone need not hear it. */
    private void farewell(Consumer<SparkConnectServiceGrpc.SparkConnectServiceBlockingStub> call) {
        boolean interrupted = Thread.interrupted();
        try {
            call.accept(stub(FAREWELL));
        } catch (StatusRuntimeException e) {
            LoggerFactory.getLogger(Connection.class)
                    .debug(
                            "Spark at {} was not told to stop: {}",
                            address,
                            e.getStatus().getCode());
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private SparkConnectServiceGrpc.SparkConnectServiceBlockingStub stub(@Nullable Duration limit) {
        var stub = SparkConnectServiceGrpc.newBlockingStub(channel);
        return limit == null ? stub : stub.withDeadlineAfter(limit);
    }

    private static Plan plan(String sql) {
        return Plan.newBuilder()
                .setRoot(Relation.newBuilder().setSql(SQL.newBuilder().setQuery(sql)))
                .build();
    }

    /** The channel needs its thread to end the calls that are under way. */
    @Override
    public void close() {
        try {
            channel.shutdownNow().awaitTermination(FAREWELL.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            var unused = network.shutdownGracefully(0, FAREWELL.toMillis(), TimeUnit.MILLISECONDS);
        }
    }
}
