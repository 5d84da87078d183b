package dev.rookery.transfer.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.rookery.sql.Dialect;
import dev.rookery.sql.Syntax;
import dev.rookery.sql.lex.TokenType;
import dev.rookery.sql.script.Piece;
import dev.rookery.sql.script.Splitter;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One statement of a dump's script.
 *
 * @param kind of the object that it creates, drops or sets; null if it is about none
 * @param nameAt the token at which that object's name starts
 */
public record ScriptStep(Tokens tokens, @Nullable ObjectKind kind, String name, int nameAt) {
    private static final int LONGEST_HEAD = 24;

    /** Follows the script's own changes of sql_mode and client character set, which decide how the rest reads. */
    public static List<ScriptStep> split(byte[] script) {
        List<ScriptStep> steps = new ArrayList<>();
        Splitter splitter = new Splitter(Tokens.DEFAULT_SYNTAX, ";");
        Charset charset = UTF_8;
        boolean marked =
                script.length > 2 && script[0] == (byte) 0xEF && script[1] == (byte) 0xBB && script[2] == (byte) 0xBF;
        for (int at = marked ? 3 : 0; at < script.length; ) {
            Piece piece = splitter.next(script, at, script.length);
            at = piece.next();
            if (piece.kind() == Piece.Kind.DELIMITER) {
                splitter = requireNonNullElse(splitter.after(piece, script), splitter);
            } else if (piece.kind() == Piece.Kind.STATEMENT) {
                Tokens tokens = new Tokens(Arrays.copyOfRange(script, piece.start(), piece.end()), splitter.syntax());
                if (tokens.is(0, "SET", "SQL_MODE")) {
                    splitter = splitter.with(Syntax.of(Dialect.MARIADB, tokens.name(3)));
                } else if (tokens.is(0, "SET", "CHARACTER_SET_CLIENT")) {
                    charset = javaCharset(tokens.name(3));
                }
                steps.add(describe(tokens, charset));
            }
        }
        return steps;
    }

    public boolean creates() {
        return kind != null && tokens.is(0, "CREATE");
    }

    public boolean createsSchema() {
        return tokens.is(0, "CREATE", "DATABASE") || tokens.is(0, "CREATE", "SCHEMA");
    }

    public Tokens creatingSchema(String schema) {
        int at = skipCondition(tokens, 2);
        return tokens.replace(at, at + 1, Names.quote(schema));
    }

    /** A trigger's text is as its author wrote it, so it may name the schema. Without that it lands in the current one. */
    public Tokens unqualified() {
        Tokens result = tokens;
        int on = kind == ObjectKind.TRIGGER && creates() ? tokens.find(nameAt + 1, "ON") : -1;
        if (on >= 0 && result.type(on + 2) == TokenType.DOT) {
            result = result.replace(on + 1, on + 3, "");
        }
        return kind != null && result.type(nameAt + 1) == TokenType.DOT
                ? result.replace(nameAt, nameAt + 2, "")
                : result;
    }

    public static boolean namesSchema(Tokens statement, String schema) {
        return IntStream.range(0, statement.size())
                .anyMatch(i -> statement.type(i + 1) == TokenType.DOT
                        && statement.type(i - 1) != TokenType.DOT
                        && statement.isName(i)
                        && statement.name(i).equals(schema));
    }

    private static ScriptStep describe(Tokens tokens, Charset charset) {
        if (tokens.is(1, "SETVAL") && (tokens.is(0, "DO") || tokens.is(0, "SELECT"))) {
            return named(tokens, ObjectKind.SEQUENCE, 3, charset);
        }
        if (tokens.is(0, "CREATE") || tokens.is(0, "DROP") || tokens.is(0, "ALTER")) {
            for (int i = 1; i < LONGEST_HEAD && !tokens.is(i, "DATABASE") && !tokens.is(i, "SCHEMA"); i++) {
                if (tokens.is(i, "PACKAGE", "BODY")) {
                    return named(tokens, ObjectKind.PACKAGE_BODY, skipCondition(tokens, i + 2), charset);
                }
                for (ObjectKind kind : ObjectKind.values()) {
                    if (tokens.is(i, kind.keyword()) && tokens.type(i - 1) != TokenType.EQUAL) {
                        return named(tokens, kind, skipCondition(tokens, i + 1), charset);
                    }
                }
            }
        }
        return new ScriptStep(tokens, null, "", -1);
    }

    private static ScriptStep named(Tokens tokens, ObjectKind kind, int at, Charset charset) {
        return new ScriptStep(
                tokens, kind, tokens.name(tokens.type(at + 1) == TokenType.DOT ? at + 2 : at, charset), at);
    }

    private static int skipCondition(Tokens tokens, int at) {
        return tokens.is(at, "IF", "NOT", "EXISTS") ? at + 3 : tokens.is(at, "IF", "EXISTS") ? at + 2 : at;
    }

    public static Charset javaCharset(String serverName) {
        return serverName.equals("latin1") ? Charset.forName("windows-1252") : Charset.forName(serverName, UTF_8);
    }
}
