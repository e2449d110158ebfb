package dev.lakehouse.core.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.apache.iceberg.io.SeekableInputStream;

/** Reads a local file. Small reads go through a buffer, and large ones straight to the caller's array. */
final class ChannelInput extends SeekableInputStream {
    private static final int BUFFER_BYTES = 4096;

    /** The JDK stages each read in native memory of the same size, and keeps that for the thread's life. */
    static final int MAX_TRANSFER_BYTES = 1 << 18;

    private final FileChannel channel;
    private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES).limit(0);
    private long bufferStart;
    private long position;

    ChannelInput(FileChannel channel) {
        this.channel = channel;
    }

    @Override
    public long getPos() {
        return position;
    }

    @Override
    public void seek(long newPosition) {
        position = newPosition;
    }

    @Override
    public int read() throws IOException {
        return isBuffered() || fill() ? buffer.get((int) (position++ - bufferStart)) & 0xff : -1;
    }

    @Override
    public int read(byte[] target, int from, int count) throws IOException {
        int read;
        if (count == 0) {
            return 0;
        } else if (count >= BUFFER_BYTES && !isBuffered()) {
            read = channel.read(ByteBuffer.wrap(target, from, Math.min(count, MAX_TRANSFER_BYTES)), position);
        } else if (isBuffered() || fill()) {
            int at = (int) (position - bufferStart);
            read = Math.min(count, buffer.limit() - at);
            buffer.get(at, target, from, read);
        } else {
            read = -1;
        }
        position += Math.max(0, read);
        return read;
    }

    private boolean isBuffered() {
        return position >= bufferStart && position < bufferStart + buffer.limit();
    }

    private boolean fill() throws IOException {
        bufferStart = position;
        channel.read(buffer.clear(), position);
        return buffer.flip().hasRemaining();
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
