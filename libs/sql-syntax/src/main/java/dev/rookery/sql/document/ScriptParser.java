package dev.rookery.sql.document;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.sql.SqlMode;
import dev.rookery.sql.grammar.Parse;
import dev.rookery.sql.grammar.StatementParser;
import dev.rookery.sql.lex.Tokens;
import dev.rookery.sql.script.Piece;
import dev.rookery.sql.script.Splitter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Splits a script and parses its statements in order, following its DELIMITER lines and its changes of sql_mode. */
public final class ScriptParser {
    /** Parses the statement in {@code text[from, to)}, or recalls its parse. */
    public interface StatementSource {
        Parse parse(byte[] text, int from, int to, SqlMode mode, int versionId);
    }

    public static final StatementSource FRESH =
            (text, from, to, mode, versionId) -> StatementParser.parse(new Tokens(text, from, to, mode, versionId));

    private static final Duration TIME_LIMIT = Duration.ofSeconds(60);

    private final byte[] text;
    private final ScriptSettings settings;
    private final StatementSource source;
    private final ModeTracker modes;
    private final List<Piece> badDelimiters = new ArrayList<>();
    private final long started = System.nanoTime();
    private Splitter splitter;
    private int nextTimeCheck;
    private int position;

    public ScriptParser(byte[] text, ScriptSettings settings) {
        this(text, settings, FRESH);
    }

    public ScriptParser(byte[] text, ScriptSettings settings, StatementSource source) {
        this.text = text;
        this.settings = settings;
        this.source = source;
        modes = new ModeTracker(settings.mode());
        splitter = new Splitter(settings.syntax(settings.mode()), settings.delimiter());
    }

    /** The next statement, or null at the end. */
    public @Nullable ParsedStatement next() {
        while (position < text.length) {
            if (position >= nextTimeCheck) {
                checkTime();
            }
            Piece piece = splitter.next(text, position, text.length);
            position = piece.next();
            if (piece.kind() == Piece.Kind.DELIMITER) {
                changeDelimiter(piece);
            } else if (piece.kind() == Piece.Kind.STATEMENT) {
                Parse parse = source.parse(text, piece.start(), piece.end(), modes.mode(), settings.versionId());
                if (parse instanceof Parse.Tree tree && modes.follow(tree.root())) {
                    splitter = splitter.with(settings.syntax(modes.mode()));
                }
                // A versioned comment that this release skips leaves nothing to check.
                if (parse.tokens().count() > 0) {
                    return new ParsedStatement(
                            piece, parse, piece.start() - parse.tokens().from());
                }
            }
        }
        return null;
    }

    /** The DELIMITER lines so far that name no delimiter, or one with a backslash. They change nothing. */
    public List<Piece> badDelimiters() {
        return badDelimiters;
    }

    /** How the text after the statements read so far is split. */
    public Splitter splitter() {
        return splitter;
    }

    /** The mode after the statements read so far. */
    public SqlMode mode() {
        return modes.mode();
    }

    /** This also bounds what the caller does between statements. */
    private void checkTime() {
        nextTimeCheck = position + 1024;
        if (System.nanoTime() - started > TIME_LIMIT.toNanos()) {
            throw new RookeryException(
                    ErrorCode.TIMED_OUT,
                    "The SQL took more than %d s to work through.".formatted(TIME_LIMIT.toSeconds()),
                    "Split it into smaller files.");
        }
    }

    private void changeDelimiter(Piece line) {
        Splitter changed = splitter.after(line, text);
        if (changed == null) {
            badDelimiters.add(line);
        } else {
            splitter = changed;
        }
    }
}
