package dev.rookery.masking.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.engines.SqlStatement;
import dev.rookery.masking.parse.Words;
import dev.rookery.masking.value.Refusals;
import dev.rookery.sql.Dialect;
import dev.rookery.sql.SqlMode;
import dev.rookery.sql.Syntax;
import dev.rookery.sql.lex.TokenType;
import dev.rookery.sql.lex.Tokens;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The statements that read no table, but that could change how later ones are read. */
final class Commands {
    private static final String[] CONTROL =
            "BEGIN START COMMIT END ROLLBACK ABORT SAVEPOINT SAVE RELEASE USE LOCK UNLOCK XA DEALLOCATE DISCARD"
                    .split(" ");
    private static final String[] BEGINS_TRANSACTION =
            "WORK TRAN TRANSACTION ISOLATION READ DEFERRED IMMEDIATE EXCLUSIVE DEFERRABLE".split(" ");
    private static final String[] SQL_SERVER_VERBS = """
            SELECT INSERT UPDATE DELETE MERGE EXEC EXECUTE CREATE ALTER DECLARE SET BULK BACKUP DBCC IF WHILE RETURN PRINT
            THROW RAISERROR READTEXT UPDATETEXT WRITETEXT WAITFOR RECEIVE FETCH OPEN""".split("\\s+");
    private static final Pattern CHARSET_SETTING = Pattern.compile(
            "(?i)names|charset|character_set_(client|connection|results)|collation_connection|client_encoding");
    private static final Pattern UNSAFE_SETTING = Pattern.compile("(?i)global|persist(_only)?|session_track_\\w+");

    private static final Pattern DISPUTED = Pattern.compile("\\\\|/\\*|'''|\"\"\"|\r(?!\n)");

    private Commands() {}

    static boolean controlsSession(Words words) {
        if (words.is(0, "BEGIN", "START")) {
            return words.size() == 1 || words.is(1, BEGINS_TRANSACTION);
        }
        return words.is(0, CONTROL) || (words.is(0, "RESET") && words.dialect() == Dialect.POSTGRESQL);
    }

    /** SQL Server runs a second statement without a semicolon. A view is the only statement of its batch. */
    static void requireOneStatement(Words words) {
        if (words.dialect() != Dialect.SQLSERVER || (words.is(0, "CREATE", "ALTER") && words.is(1, "VIEW"))) {
            return;
        }
        for (int at = 1; at < words.size(); at++) {
            boolean partOfDdl = (words.is(at - 1, "ON")
                            && words.is(at, "UPDATE", "DELETE")
                            && words.is(at + 1, "CASCADE", "NO", "SET"))
                    || (words.is(at, "SET") && words.is(at + 1, "NULL", "DEFAULT"))
                    || (words.is(at, "ALTER") && words.is(at + 1, "COLUMN"))
                    || (words.is(0, "DROP") && at == 2 && words.is(at, "IF"));
            if (words.is(at, SQL_SERVER_VERBS) && !partOfDdl) {
                throw Refusals.of("the text may hold a second statement", "Send one at a time.");
            }
        }
    }

    /** For a server whose dialect or mode is not known: all must agree on where strings and comments end. */
    static void requireCommonGround(SqlStatement statement, Syntax syntax) {
        Words words = Words.of(statement.sql(), syntax);
        boolean doubtful = DISPUTED.matcher(statement.text()).find()
                || IntStream.range(0, words.size())
                        .anyMatch(at -> words.is(at, "#", "`")
                                || (words.is(at, "/") && words.is(at + 1, "/"))
                                || (words.get(at).type() == TokenType.STRING
                                        && !words.get(at).text().startsWith("'")));
        if (doubtful) {
            throw Refusals.of(
                    "the server behind this connection may read the text's quotes or comments in another way",
                    "Put strings in single quotes, and leave out backslashes, # and block comments.");
        }
    }

    /** In another character set, or with changes of mode unreported, the server would cut statements in another way. */
    static void checkSettings(Words words) {
        for (int at = 1; at < words.size(); at++) {
            Words.Word word = words.get(at);
            String name = word.type() == TokenType.STRING && words.is(at + 1, "=", ":=", ".")
                    ? word.text().replaceAll("\\W", "")
                    : word.name();
            boolean charset = CHARSET_SETTING.matcher(name).matches()
                    || (words.is(at, "SET") && words.is(at - 1, "CHAR", "CHARACTER"));
            int value = words.is(at + 1, "=", ":=", "TO") ? at + 2 : at + 1;
            boolean utf8 = value < words.size()
                    && words.get(value).text().matches("(?i)['\"`]?utf-?8(mb[34])?(_\\w+)?['\"`]?")
                    && (value + 1 == words.size() || words.is(value + 1, ",", "COLLATE"));
            if (words.dialect() == Dialect.CLICKHOUSE
                    || (charset && !utf8)
                    || UNSAFE_SETTING.matcher(name).matches()) {
                throw Refusals.of(
                        "that setting could change how the server reads or runs later statements",
                        "Leave it out. The character set must be UTF-8, and settings must be the session's own.");
            }
        }
    }

    /** Of PREPARE or EXECUTE IMMEDIATE; null unless the statement spells it out. */
    static byte @Nullable [] dynamicText(Words words, SqlMode mode) {
        if (words.dialect() == Dialect.POSTGRESQL) {
            int as = words.topLevel(0, "AS");
            return as < 0 ? null : words.from(as + 1);
        }
        int at = words.is(0, "PREPARE") ? 3 : 2;
        if (at >= words.size()
                || words.get(at).type() != TokenType.STRING
                || (at + 1 < words.size() && !words.is(at + 1, "USING"))) {
            return null;
        }
        byte[] literal = words.get(at).text().getBytes(UTF_8);
        return new Tokens(
                        literal,
                        0,
                        literal.length,
                        mode,
                        Syntax.of(words.dialect()).versionId())
                .value(0)
                .getBytes(UTF_8);
    }
}
