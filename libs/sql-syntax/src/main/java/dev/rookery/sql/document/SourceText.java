package dev.rookery.sql.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.sql.Position;
import dev.rookery.sql.script.Include;
import dev.rookery.sql.script.IncludeResolver;
import dev.rookery.sql.script.Script;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A script with its includes in place, and the way back from an offset in it to the file and line that a user sees. */
public final class SourceText {
    public static final int MAX_BYTES = 10 << 20;

    private final byte[] bytes;
    private final List<Include> includes;
    private final long[] includeStarts;
    private @Nullable TextIndex index;

    private SourceText(byte[] bytes, List<Include> includes) {
        this.bytes = bytes;
        this.includes = includes;
        includeStarts = includes.stream().mapToLong(Include::start).toArray();
    }

    public static SourceText of(Script script) {
        return new SourceText(script.expandedText(MAX_BYTES), script.includes());
    }

    /** Refuses a file that is too large before reading any of it. */
    public static SourceText of(Path realFile, IncludeResolver resolver) {
        checkSize(realFile.toFile().length());
        return of(Script.ofFile(realFile, resolver));
    }

    /** Text whose SOURCE lines are not directives. */
    public static SourceText of(String sql) {
        return of(sql.getBytes(UTF_8));
    }

    public static SourceText of(byte[] utf8) {
        checkSize(utf8.length);
        return new SourceText(utf8, List.of());
    }

    /** A file's text as it is, with its SOURCE lines and its byte-order mark. */
    public static String read(Path file) {
        return read(file, MAX_BYTES);
    }

    public static String read(Path file, int maxBytes) {
        try (InputStream input = Script.openRegularFile(file)) {
            return read(input, file, maxBytes);
        } catch (IOException e) {
            throw RookeryException.io("read", file, e);
        }
    }

    public static String read(InputStream input, Path name) {
        return read(input, name, MAX_BYTES);
    }

    public static String read(InputStream input, Path name, int maxBytes) {
        try {
            byte[] bytes = input.readNBytes(maxBytes + 1);
            Script.checkSize(bytes.length, maxBytes);
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT, name + " is not UTF-8 text.", "Save it as UTF-8.", e);
        } catch (IOException e) {
            throw RookeryException.io("read", name, e);
        }
    }

    public static void checkSize(long bytes) {
        Script.checkSize(bytes, MAX_BYTES);
    }

    /** Not a copy. */
    public byte[] bytes() {
        return bytes;
    }

    public List<Include> includes() {
        return includes;
    }

    /** The last include that starts at or before the offset; it may have ended. */
    public @Nullable Include includeBefore(int offset) {
        int found = Arrays.binarySearch(includeStarts, offset);
        int last = found >= 0 ? found : -found - 2;
        return last < 0 ? null : includes.get(last);
    }

    /** The place of the character that starts at this offset. */
    public Position position(int offset) {
        return position(offset, offset);
    }

    /** The place just after the character that ends at this offset, in that character's file. */
    public Position positionAfter(int offset) {
        return position(offset, Math.max(offset - 1, 0));
    }

    private Position position(int offset, int character) {
        if (index == null) {
            index = new TextIndex(bytes, TextIndex.Unit.CODE_POINT);
        }
        Include include = includeBefore(character);
        int line = index.line(offset);
        int column = index.column(offset);
        if (include == null) {
            return new Position(line + 1, column + 1, null);
        }
        if (character >= include.end()) {
            // The directive's own line end follows the include, and may complete a CR LF that the include began.
            int linesAfter = line - index.line((int) include.end());
            return new Position((int) include.directive().line() + linesAfter, column + 1, null);
        }
        int linesIn = line - index.line((int) include.start());
        int columnInFile = Math.max(column - include.directive().indent().length(), 0)
                + (linesIn == 0 ? include.firstColumn() : 1);
        return new Position(
                include.firstLine() + linesIn, columnInFile, include.file().toString());
    }
}
