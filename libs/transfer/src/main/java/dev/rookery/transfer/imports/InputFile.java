package dev.rookery.transfer.imports;

import com.github.luben.zstd.ZstdIOException;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.format.Compression;
import dev.rookery.transfer.format.Sheets;
import dev.rookery.transfer.format.Storage;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.ZipException;

/**
 * A file to import.
 *
 * @param stored its name in the storage
 * @param name as the user knows it, which differs where that is a link
 */
public record InputFile(Storage storage, String stored, String name) {
    public static boolean isPattern(String name) {
        return name.contains("*") || name.contains("?");
    }

    /** In order. As in a shell, a hidden file matches only a pattern that starts with a dot. */
    public static List<String> matching(String pattern, Collection<String> names) {
        Pattern wanted = Pattern.compile(pattern.replaceAll("\\*+", "*")
                .codePoints()
                .mapToObj(c -> c == '*' ? "[^/]*" : c == '?' ? "[^/]" : Pattern.quote(Character.toString(c)))
                .collect(Collectors.joining()));
        return names.stream()
                .filter(name -> wanted.matcher(name).matches() && (pattern.startsWith(".") || !name.startsWith(".")))
                .sorted()
                .toList();
    }

    public static List<InputFile> requireSome(List<InputFile> matches, Storage storage, String pattern) {
        if (!matches.isEmpty()) {
            return matches;
        }
        throw new RookeryException(
                ErrorCode.NOT_FOUND,
                "No file matches %s/%s, so nothing was loaded.".formatted(storage, pattern),
                "Check the pattern; * and ? work in file names, not in folders.");
    }

    /** The name less its suffixes. */
    String stem() {
        String unpacked = Sheets.unpacked(name);
        return unpacked.lastIndexOf('.') > 0 ? unpacked.substring(0, unpacked.lastIndexOf('.')) : unpacked;
    }

    InputStream open() throws IOException {
        return open(count -> {}, count -> {});
    }

    /** Its content, unpacked as its first bytes ask. The listeners hear of the bytes read, as stored and as unpacked. */
    InputStream open(LongConsumer onStored, LongConsumer onUnpacked) throws IOException {
        InputStream packed = new BufferedInputStream(new Counted(storage.open(stored), onStored));
        try {
            packed.mark(4);
            String magic = HexFormat.of().formatHex(packed.readNBytes(4));
            packed.reset();
            Compression.Method method = magic.startsWith("1f8b08")
                    ? Compression.Method.GZIP
                    : magic.equals("28b52ffd") ? Compression.Method.ZSTD : Compression.Method.ofFile(name);
            if (magic.equals("504b0304") || magic.equals("d0cf11e0")) {
                throw new IOException("it is a workbook or a ZIP archive, not text; save it as CSV");
            }
            return new BufferedInputStream(new Counted(method.unpack(packed), onUnpacked));
        } catch (IOException | RuntimeException e) {
            packed.close();
            throw e;
        }
    }

    RookeryException unreadable(IOException cause) {
        return cause instanceof EOFException || cause instanceof ZipException || cause instanceof ZstdIOException
                ? new RookeryException(
                        ErrorCode.INVALID_ARGUMENT,
                        "Cannot read %s: it is cut short, damaged, or not compressed as its name says.".formatted(this),
                        "Get the file again.",
                        cause)
                : storage.failure("read", stored, cause);
    }

    /** @param column empty if no one column is to blame */
    RookeryException fault(long line, String column, String problem, String advice) {
        return new RookeryException(
                ErrorCode.INVALID_ARGUMENT,
                "%s, line %d%s: %s%s"
                        .formatted(
                                this,
                                line,
                                column.isEmpty() ? "" : ", column " + column,
                                problem,
                                problem.endsWith(".") ? "" : "."),
                advice);
    }

    @Override
    public String toString() {
        return storage + "/" + stored;
    }

    private static final class Counted extends FilterInputStream {
        private final LongConsumer listener;

        Counted(InputStream input, LongConsumer listener) {
            super(input);
            this.listener = listener;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            int count = in.read(bytes, offset, length);
            listener.accept(Math.max(count, 0));
            return count;
        }

        /** Older JDKs take 0 for the end of a gzip file, and then drop its further members without a word. */
        @Override
        public int available() {
            return 1;
        }
    }
}
