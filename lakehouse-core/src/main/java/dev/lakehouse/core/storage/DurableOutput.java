package dev.lakehouse.core.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.apache.iceberg.io.PositionOutputStream;

/** Writes a local file, and hands it over to be made durable when it is closed. */
final class DurableOutput extends PositionOutputStream {
    private static final int FIRST_BUFFER_BYTES = 8192;

    /** Forcing as we go lets the disk work while rows are still being encoded, and leaves little to wait for at the end. */
    private static final long FORCE_EVERY_BYTES = 8 << 20;

    private final FileChannel channel;
    private final Path folder;
    private final Durability durability;
    private ByteBuffer buffer = ByteBuffer.allocate(FIRST_BUFFER_BYTES);
    private long written;
    private long forced;
    private boolean closed;

    DurableOutput(FileChannel channel, Path folder, Durability durability) {
        this.durability = durability;
        this.channel = channel;
        this.folder = folder;
    }

    @Override
    public long getPos() {
        return written + buffer.position();
    }

    @Override
    public void write(int b) throws IOException {
        makeRoom();
        buffer.put((byte) b);
    }

    @Override
    public void write(byte[] bytes, int from, int count) throws IOException {
        for (int done = 0; done < count; ) {
            makeRoom();
            int part = Math.min(count - done, buffer.remaining());
            buffer.put(bytes, from + done, part);
            done += part;
        }
    }

    private void makeRoom() throws IOException {
        if (!buffer.hasRemaining()) {
            drain();
            if (buffer.capacity() < ChannelInput.MAX_TRANSFER_BYTES) {
                buffer = ByteBuffer.allocate(2 * buffer.capacity());
            } else if (written - forced >= FORCE_EVERY_BYTES) {
                channel.force(false);
                forced = written;
            }
        }
    }

    private void drain() throws IOException {
        ByteBuffer pending = buffer.duplicate().flip();
        buffer.clear();
        while (pending.hasRemaining()) {
            written += channel.write(pending);
        }
    }

    @Override
    public void close() throws IOException {
        if (!closed) {
            closed = true;
            try {
                drain();
                durability.written(channel, folder);
            } catch (IOException | RuntimeException e) {
                channel.close();
                throw e;
            }
        }
    }
}
