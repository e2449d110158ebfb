package dev.lakehouse.spark.connect;

import dev.lakehouse.core.flow.Cancellation;
import dev.lakehouse.core.flow.Cursor;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.spark.connect.proto.ExecutePlanRequest;
import org.apache.spark.connect.proto.ExecutePlanResponse;
import org.jspecify.annotations.Nullable;

/** One run of a statement, which gives Arrow streams. Only a few are fetched ahead of its reader. */
public final class Execution implements Cursor<ByteBuffer> {
    private static final int MESSAGES_AHEAD = 3;

    private final ClientCall<ExecutePlanRequest, ExecutePlanResponse> call;
    private final Runnable interrupt;

    /** Responses, and then how the call ended. */
    private final BlockingQueue<Object> arrivals = new LinkedBlockingQueue<>();

    private long nanosLeft;
    private boolean answered;
    private boolean ended;

    Execution(
            ClientCall<ExecutePlanRequest, ExecutePlanResponse> call,
            ExecutePlanRequest request,
            @Nullable Duration limit,
            Runnable interrupt) {
        this.call = call;
        this.interrupt = interrupt;
        this.nanosLeft = limit == null ? Long.MAX_VALUE : TimeUnit.NANOSECONDS.convert(limit);
        call.start(
                new ClientCall.Listener<>() {
                    @Override
                    public void onMessage(ExecutePlanResponse response) {
                        arrivals.add(response);
                    }

                    @Override
                    public void onClose(Status status, Metadata trailers) {
                        arrivals.add(status.asRuntimeException(trailers));
                    }
                },
                new Metadata());
        call.sendMessage(request);
        call.halfClose();
        call.request(MESSAGES_AHEAD);
    }

    @Override
    public @Nullable ByteBuffer next() {
        while (!ended) {
            Object arrival = take();
            if (arrival instanceof ExecutePlanResponse response) {
                answered = true;
                call.request(1);
                if (response.hasArrowBatch()) {
                    return response.getArrowBatch().getData().asReadOnlyByteBuffer();
                }
            } else if (arrival instanceof StatusRuntimeException end) {
                ended = true;
                if (!end.getStatus().isOk()) {
                    throw end;
                }
            }
        }
        return null;
    }

    /** Only the time that the reader waits counts against the limit. */
    private Object take() {
        long start = System.nanoTime();
        try {
            Object arrival = arrivals.poll(nanosLeft, TimeUnit.NANOSECONDS);
            nanosLeft -= System.nanoTime() - start;
            if (arrival == null) {
                throw Status.DEADLINE_EXCEEDED.asRuntimeException();
            }
            return arrival;
        } catch (InterruptedException e) {
            throw Cancellation.interrupted(e);
        }
    }

    /** Tells whether the server has ended the run, or is known to have begun it, and so can be told to end it. */
    public boolean isAnswered() {
        return answered || ended;
    }

    @Override
    public void close() {
        if (!ended) {
            call.cancel("The reader has stopped", null);
            interrupt.run();
        }
    }
}
