package dev.rookery.sql.script;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A {@code SOURCE 'path'[start:end];} line.
 *
 * @param start the offset of the line, not counting a byte-order mark
 * @param end the offset of its line end
 * @param slice the text between the brackets
 */
public record Directive(
        long line,
        long start,
        long end,
        String indent,
        String path,
        @Nullable String slice) {
    private static final String KEYWORD = "SOURCE";
    private static final int MAX_HEAD_BYTES = 8192;
    private static final Pattern FORM =
            Pattern.compile("([ \\t]*+)SOURCE[ \\t]*+(?:'([^']++)'|\"([^\"]++)\")[ \\t]*+(?:\\[([^\\]]*+)])?[ \\t]*+;");

    /** How an error names it. */
    public String place() {
        return "SOURCE '%s' at line %d".formatted(path, line);
    }

    /** The text with blanks in place of its directives, so that every offset stays. */
    public static byte[] blanked(byte[] text, Collection<Directive> directives) {
        byte[] blanked = directives.isEmpty() ? text : text.clone();
        directives.forEach(
                directive -> Arrays.fill(blanked, (int) directive.start(), (int) directive.end(), (byte) ' '));
        return blanked;
    }

    public static List<Directive> findAll(byte[] text) {
        Finder finder = new Finder();
        finder.accept(text, text.length);
        return finder.finish();
    }

    static List<Directive> findAll(InputStream input) throws IOException {
        Finder finder = new Finder();
        byte[] chunk = new byte[1 << 16];
        for (int length = input.read(chunk); length >= 0; length = input.read(chunk)) {
            finder.accept(chunk, length);
        }
        return finder.finish();
    }

    /** Keeps the head of a line only while it can still be a directive. */
    private static final class Finder {
        private static final int RULED_OUT = -1;

        private final List<Directive> found = new ArrayList<>();
        private final byte[] head = new byte[MAX_HEAD_BYTES];
        private int headLength;
        private int keywordBytes;
        private long chunkStart;
        private long lineStart;
        private long line = 1;
        private long lastReturn = -2;

        void accept(byte[] chunk, int length) {
            int at = 0;
            while (at < length) {
                int end = Lines.end(chunk, at, length);
                for (; at < end && keywordBytes != RULED_OUT && headLength < head.length; at++) {
                    keep(chunk[at]);
                }
                if (end < length) {
                    long offset = chunkStart + end;
                    endLine(offset);
                    line += chunk[end] == '\n' && lastReturn == offset - 1 ? 0 : 1;
                    lastReturn = chunk[end] == '\r' ? offset : lastReturn;
                }
                at = end + 1;
            }
            chunkStart += length;
        }

        List<Directive> finish() {
            endLine(chunkStart);
            return found;
        }

        private void keep(byte b) {
            head[headLength++] = b;
            if (keywordBytes < KEYWORD.length() && !(keywordBytes == 0 && (b == ' ' || b == '\t'))) {
                keywordBytes = b == KEYWORD.charAt(keywordBytes) ? keywordBytes + 1 : RULED_OUT;
            }
        }

        private void endLine(long end) {
            if (keywordBytes == KEYWORD.length()) {
                Matcher form = FORM.matcher(new String(head, 0, headLength, UTF_8));
                if (form.lookingAt()) {
                    String path = requireNonNullElse(form.group(2), form.group(3));
                    found.add(new Directive(line, lineStart, end, form.group(1), path, form.group(4)));
                }
            }
            lineStart = end + 1;
            headLength = 0;
            keywordBytes = 0;
        }
    }
}
