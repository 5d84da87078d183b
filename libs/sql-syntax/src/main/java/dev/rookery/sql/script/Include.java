package dev.rookery.sql.script;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.sql.lex.Lexer;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The text that replaces a directive.
 *
 * @param file the real path
 * @param start the offset of the text in the expanded script
 * @param firstLine where the selection starts in the file, from 1
 * @param firstColumn likewise, in code points
 */
@SuppressWarnings("ArrayRecordComponent") // Never copied or compared.
public record Include(Directive directive, Path file, long start, byte[] text, int firstLine, int firstColumn) {
    public long end() {
        return start + text.length;
    }

    /** Selects the directive's part of a file, and indents it as the directive is. */
    static Include of(Directive directive, Path file, long start, byte[] content) {
        Slice slice = Slice.of(directive.slice(), content);
        int[] lineStarts = Lines.starts(content);
        int line = Lines.indexOf(lineStarts, slice.start());
        byte[] selection = slice.end() - slice.start() == content.length
                ? content
                : Arrays.copyOfRange(content, slice.start(), slice.end());
        List<Directive> nested = Directive.findAll(selection);
        if (!nested.isEmpty()) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "%s has a SOURCE directive of its own at line %d, and includes do not nest."
                            .formatted(file, line + nested.getFirst().line()),
                    "Move that directive to the main script, or select lines without it.");
        }
        int column = Lines.characters(content, lineStarts[line], slice.start());
        return new Include(directive, file, start, indented(selection, directive.indent()), line + 1, column + 1);
    }

    private static byte[] indented(byte[] text, String indent) {
        if (indent.isEmpty()) {
            return text;
        }
        byte[] prefix = indent.getBytes(US_ASCII);
        ByteArrayOutputStream result = new ByteArrayOutputStream(text.length);
        int at = 0;
        while (at < text.length) {
            int next = Math.min(Lines.end(text, at, text.length) + 1, text.length);
            if (IntStream.range(at, next).anyMatch(i -> !Lexer.isBlank(text[i]))) {
                result.writeBytes(prefix);
            }
            result.write(text, at, next - at);
            Script.checkIncludedSize(result.size());
            at = next;
        }
        return result.toByteArray();
    }
}
