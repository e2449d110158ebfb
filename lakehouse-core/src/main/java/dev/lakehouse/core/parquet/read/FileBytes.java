package dev.lakehouse.core.parquet.read;

import dev.lakehouse.core.parquet.codec.DamagedDataException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** Reads ranges of one file, for one thread. It opens the file on the first read, and may be used again after closing. */
final class FileBytes implements AutoCloseable {
    private static final int FIRST_WINDOW = 256;

    private final InputFile file;
    private @Nullable SeekableInputStream stream;

    FileBytes(InputFile file) {
        this.file = file;
    }

    long length() {
        return file.getLength();
    }

    /** Refuses a range that lies outside the file, before anything is allocated for it. */
    void check(long position, int count) {
        if (position < 0 || count < 0 || position + count > length()) {
            throw new DamagedDataException(
                    "it refers to " + count + " bytes at " + position + ", and has only " + length());
        }
    }

    void read(long position, byte[] target, int count) throws IOException {
        if (stream == null) {
            stream = file.newStream();
        }
        stream.seek(position);
        if (stream.readNBytes(target, 0, count) < count) {
            throw new DamagedDataException(
                    "it is cut off before byte " + (position + count) + " of the " + length() + " that it should have");
        }
    }

    byte[] read(long position, int count) throws IOException {
        check(position, count);
        byte[] bytes = new byte[count];
        read(position, bytes, count);
        return bytes;
    }

    InputStream stream(long position, int count) throws IOException {
        return new ByteArrayInputStream(read(position, count));
    }

    /** Streams from a position on, for a header whose length shows only as it is parsed. */
    Window window(long position) {
        return new Window(position);
    }

    @Override
    public void close() throws IOException {
        SeekableInputStream open = stream;
        stream = null;
        if (open != null) {
            open.close();
        }
    }

    final class Window extends InputStream {
        private byte[] buffer = {};
        private int at;
        private long position;

        private Window(long position) {
            this.position = position;
        }

        long position() {
            return position;
        }

        @Override
        public int read() throws IOException {
            if (at == buffer.length) {
                int count = (int) Math.min(Math.max(FIRST_WINDOW, 2L * buffer.length), length() - position);
                buffer = FileBytes.this.read(position, Math.max(1, count));
                at = 0;
            }
            position++;
            return buffer[at++] & 0xff;
        }

        @Override
        public int read(byte[] target, int from, int count) throws IOException {
            for (int i = 0; i < count; i++) {
                target[from + i] = (byte) read();
            }
            return count;
        }
    }
}
