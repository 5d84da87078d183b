package dev.rookery.lsp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.sql.Outline;
import dev.rookery.sql.SqlMode;
import dev.rookery.sql.document.ParsedStatement;
import dev.rookery.sql.document.ScriptParser;
import dev.rookery.sql.document.ScriptSettings;
import dev.rookery.sql.document.SourceText;
import dev.rookery.sql.document.TextIndex;
import dev.rookery.sql.lex.Lexer;
import dev.rookery.sql.outline.Outliner;
import dev.rookery.sql.script.Directive;
import dev.rookery.sql.script.Include;
import dev.rookery.sql.script.Piece;
import dev.rookery.sql.script.Script;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One version of a document, with its includes expanded and its statements parsed. */
final class Analysis {
    final SourceText source;
    final List<Directive> directives;
    final List<ParsedStatement> statements = new ArrayList<>();
    final List<Piece> badDelimiters;
    final ScriptSettings settings;
    final SqlMode finalMode;

    /** Why the includes, or the whole text, could not be read. */
    final @Nullable RookeryException failure;

    private final byte[] text;
    private @Nullable Outline outline;
    private @Nullable TextIndex codePoints;

    Analysis(byte[] text, @Nullable Path folder, ScriptSettings settings, StatementCache cache) {
        this.text = text;
        this.settings = settings;
        directives = Directive.findAll(text);
        SourceText read;
        RookeryException refused = null;
        try {
            read = directives.isEmpty()
                    ? SourceText.of(text)
                    : SourceText.of(Script.ofText(new String(text, UTF_8), folder, Path::normalize));
        } catch (RookeryException e) {
            refused = e;
            read = SourceText.of(
                    text.length > SourceText.MAX_BYTES ? new byte[0] : Directive.blanked(text, directives));
        }
        source = read;
        failure = refused;
        ScriptParser parser = new ScriptParser(source.bytes(), settings, cache);
        for (ParsedStatement statement = parser.next(); statement != null; statement = parser.next()) {
            statements.add(statement);
        }
        badDelimiters = parser.badDelimiters();
        finalMode = parser.mode();
    }

    Outline outline() {
        if (outline == null) {
            outline = Outliner.outline(source, null, settings);
        }
        return outline;
    }

    TextIndex codePoints() {
        if (codePoints == null) {
            codePoints = new TextIndex(text, TextIndex.Unit.CODE_POINT);
        }
        return codePoints;
    }

    /** The statement that a cursor at this offset would add to. */
    @Nullable
    ParsedStatement statementAt(int offset) {
        for (ParsedStatement statement : statements) {
            Piece piece = statement.piece();
            boolean unterminated = piece.next() == piece.end() || Lexer.isBlank(source.bytes()[piece.next() - 1]);
            if (piece.start() <= offset && (offset < piece.next() || unterminated)) {
                return statement;
            }
        }
        return null;
    }

    boolean isIncluded(int offset) {
        Include include = source.includeBefore(offset);
        return include != null && offset < include.end();
    }

    int toDocument(int offset, boolean isEnd) {
        Include include = source.includeBefore(isEnd ? offset - 1 : offset);
        if (include == null) {
            return offset;
        }
        return (int)
                (offset < include.end() && !isEnd
                        ? include.directive().start()
                        : include.directive().end() + Math.max(offset - include.end(), 0));
    }

    int toSource(int offset) {
        long shifted = offset;
        for (Include include : source.includes()) {
            if (include.directive().start() < offset) {
                shifted = include.end() + Math.max(offset - include.directive().end(), 0);
            }
        }
        return (int) Math.min(shifted, source.bytes().length);
    }
}
