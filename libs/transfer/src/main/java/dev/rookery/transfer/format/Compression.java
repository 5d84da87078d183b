package dev.rookery.transfer.format;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** How data files are packed. */
public record Compression(Method method, int level) {
    private static final int GZIP_BUFFER = 1 << 16;

    public enum Method {
        ZSTD(".zst", 1, 22),
        GZIP(".gz", 0, 9),
        NONE("", 1, 1);

        private final String suffix;
        private final int lowest;
        private final int highest;

        Method(String suffix, int lowest, int highest) {
            this.suffix = suffix;
            this.lowest = lowest;
            this.highest = highest;
        }

        public static Method ofFile(String name) {
            return name.endsWith(ZSTD.suffix) ? ZSTD : name.endsWith(GZIP.suffix) ? GZIP : NONE;
        }

        public String suffix() {
            return suffix;
        }

        public InputStream unpack(InputStream packed) throws IOException {
            return switch (this) {
                case ZSTD -> new ZstdInputStreamNoFinalizer(packed, RecyclingBufferPool.INSTANCE);
                case GZIP -> new GZIPInputStream(packed, GZIP_BUFFER);
                case NONE -> packed;
            };
        }
    }

    /** Reads {@code zstd;level=3}, or throws {@link IllegalArgumentException}. */
    public static Compression parse(String text) {
        String[] parts = text.toUpperCase(Locale.ROOT).split(";LEVEL=", 2);
        Method method = Method.valueOf(parts[0]);
        int level = parts.length == 1 ? 1 : Integer.parseInt(parts[1]);
        if (level < method.lowest || level > method.highest) {
            throw new IllegalArgumentException("level " + level);
        }
        return new Compression(method, level);
    }

    public OutputStream pack(OutputStream file) throws IOException {
        return switch (method) {
            case ZSTD -> new ZstdOutputStreamNoFinalizer(file, RecyclingBufferPool.INSTANCE, level).setChecksum(true);
            case GZIP ->
                new GZIPOutputStream(file, GZIP_BUFFER) {
                    {
                        def.setLevel(level);
                    }
                };
            case NONE -> file;
        };
    }
}
