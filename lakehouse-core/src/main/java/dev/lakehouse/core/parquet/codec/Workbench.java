package dev.lakehouse.core.parquet.codec;

import dev.lakehouse.core.column.Capacity;
import java.util.ArrayDeque;
import java.util.Deque;

/** The buffers and contexts that a thread borrows while it works on pages. Closing it hands it back. */
public final class Workbench implements AutoCloseable {
    private final Pool pool;
    private final Compression compression = new Compression();
    private byte[] stored = {};
    private byte[] page = {};
    private int[] ints = {};
    private long[] longs = {};

    private Workbench(Pool pool) {
        this.pool = pool;
    }

    public Compression compression() {
        return compression;
    }

    /** Returns padded room for a page as the file stores it. */
    public byte[] stored(int size) {
        stored = stored.length - ByteSource.PADDING >= size ? stored : new byte[roomFor(size)];
        return stored;
    }

    /** Returns padded room for a decompressed page. */
    public byte[] page(int size) {
        page = page.length - ByteSource.PADDING >= size ? page : new byte[roomFor(size)];
        return page;
    }

    public int[] ints(int count) {
        ints = ints.length >= count ? ints : new int[roomFor(count)];
        return ints;
    }

    public long[] longs(int count) {
        longs = longs.length >= count ? longs : new long[roomFor(count)];
        return longs;
    }

    private static int roomFor(int count) {
        return Capacity.exactly(count + count / 8L + ByteSource.PADDING);
    }

    @Override
    public void close() {
        pool.giveBack(this);
    }

    /** Lends workbenches, and frees their native memory when it is closed. */
    public static final class Pool implements AutoCloseable {
        /** One that an outsize page has blown up beyond this is not kept. */
        private static final long MAX_RETAINED_BYTES = 8 << 20;

        private final Deque<Workbench> idle = new ArrayDeque<>();
        private final int maxIdle;
        private boolean closed;

        public Pool(int maxIdle) {
            this.maxIdle = maxIdle;
        }

        public synchronized Workbench borrow() {
            return idle.isEmpty() ? new Workbench(this) : idle.pop();
        }

        private synchronized void giveBack(Workbench bench) {
            long retained = 4L * bench.ints.length
                    + 8L * bench.longs.length
                    + bench.stored.length
                    + bench.page.length
                    + bench.compression.retainedBytes();
            if (closed || idle.size() >= maxIdle || retained > MAX_RETAINED_BYTES) {
                bench.compression.close();
            } else {
                idle.push(bench);
            }
        }

        @Override
        public synchronized void close() {
            closed = true;
            idle.forEach(bench -> bench.compression.close());
            idle.clear();
        }
    }
}
