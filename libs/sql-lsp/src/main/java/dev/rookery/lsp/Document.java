package dev.rookery.lsp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.sql.Span;
import dev.rookery.sql.document.ParsedStatement;
import dev.rookery.sql.document.ScriptSettings;
import dev.rookery.sql.document.TextIndex;
import dev.rookery.sql.tree.Node;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.TextDocumentContentChangeEvent;
import org.jspecify.annotations.Nullable;

/** A text as the editor holds it. Its analysis is made when first needed after a change. */
final class Document {
    /** Of the text that stands for a connection's tables, which no editor can open. */
    static final String NO_URI = "";

    final String uri;
    private final ScriptSettings settings;
    private final StatementCache cache = new StatementCache();
    private byte[] text;
    private @Nullable TextIndex index;
    private @Nullable Analysis analysis;

    Document(String uri, String content, ScriptSettings settings) {
        this.uri = uri;
        this.settings = settings;
        text = bytes(content);
    }

    /** A blank for a byte-order mark keeps every column. */
    private static byte[] bytes(String content) {
        return (content.startsWith("\uFEFF") ? " " + content.substring(1) : content).getBytes(UTF_8);
    }

    byte[] text() {
        return text;
    }

    void apply(TextDocumentContentChangeEvent change) {
        if (change.getRange() == null) {
            text = bytes(change.getText());
        } else {
            int start = offset(change.getRange().getStart());
            int end = Math.max(start, offset(change.getRange().getEnd()));
            byte[] inserted = change.getText().getBytes(UTF_8);
            text = ByteBuffer.allocate(text.length - (end - start) + inserted.length)
                    .put(text, 0, start)
                    .put(inserted)
                    .put(text, end, text.length - end)
                    .array();
        }
        index = null;
        analysis = null;
    }

    /** After a file that it includes may have changed. */
    void forgetAnalysis() {
        analysis = null;
    }

    Analysis analysis() {
        if (analysis == null) {
            cache.startVersion();
            analysis = new Analysis(text, folder(), settings, cache);
        }
        return analysis;
    }

    int parsedForLastChange() {
        return cache.parsed();
    }

    private @Nullable Path folder() {
        return uri.startsWith("file:") ? pathOf(uri).getParent() : null;
    }

    static Path pathOf(String fileUri) {
        return Path.of(
                URLDecoder.decode(fileUri.replaceFirst("^file:(//[^/]*)?", "").replace("+", "%2B"), UTF_8));
    }

    int offset(Position position) {
        return index().offset(position.getLine(), position.getCharacter());
    }

    /** The offset in the analysed text, in which includes are expanded. */
    int sourceOffset(Position position) {
        return analysis().toSource(offset(position));
    }

    Position position(int offset) {
        return new Position(index().line(offset), index().column(offset));
    }

    Range range(int start, int end) {
        return new Range(position(start), position(end));
    }

    /** Of offsets in the analysed text. What an include holds is shown at its directive. */
    Range sourceRange(int start, int end) {
        int from = analysis().toDocument(start, false);
        return range(from, Math.max(from, analysis().toDocument(end, true)));
    }

    Range range(ParsedStatement statement, Node node) {
        return sourceRange(node.start() + statement.shift(), node.end() + statement.shift());
    }

    /** Of a place in the outline; null if it lies in an included file. */
    @Nullable
    Range range(@Nullable Span span) {
        if (span == null || span.start().file() != null) {
            return null;
        }
        int start = codePointOffset(span.start().line(), span.start().column());
        return range(
                start,
                span.end().file() == null
                        ? codePointOffset(span.end().line(), span.end().column())
                        : text.length);
    }

    private int codePointOffset(int line, int column) {
        return analysis().codePoints().offset(line - 1, column - 1);
    }

    private TextIndex index() {
        if (index == null) {
            index = new TextIndex(text, TextIndex.Unit.UTF_16);
        }
        return index;
    }
}
