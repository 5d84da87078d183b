package dev.rookery.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.sql.CheckResult;
import dev.rookery.sql.check.Checker;
import dev.rookery.sql.document.ScriptSettings;
import dev.rookery.sql.document.SourceText;
import dev.rookery.sql.format.SqlFormatter;
import dev.rookery.sql.format.Style;
import dev.rookery.sql.outline.Outliner;
import java.util.List;
import java.util.Locale;

/** What must hold for any text. scripts/fuzz gives it to Jazzer. */
public final class SqlFuzzTarget {
    private static final List<String> MODES = List.of("", "ANSI", "MSSQL,NO_BACKSLASH_ESCAPES", "HIGH_NOT_PRECEDENCE");

    private SqlFuzzTarget() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String sql = new String(input, UTF_8);
        for (Dialect dialect : Dialect.values()) {
            StatementShape.of(input, Syntax.of(dialect)).paged(1, 1);
            try {
                ReadOnlyGuard.check(input, Syntax.of(dialect));
            } catch (RookeryException refused) {
                require(refused.code() == ErrorCode.READ_ONLY, "the guard only refuses");
            }
        }
        check(
                sql,
                ScriptSettings.of(
                        MODES.get(input.length % MODES.size()), ";", input.length % 3 == 0 ? 101_119 : 130_100),
                Style.of(input.length % 7 * 15, "upper", "2"));
    }

    static void check(String sql, ScriptSettings settings, Style style) {
        CheckResult before = Checker.check(SourceText.of(sql), settings, 10);
        Outliner.outline(SourceText.of(sql), null, settings);
        String formatted = SqlFormatter.format(sql, settings, style);
        CheckResult after = Checker.check(SourceText.of(formatted), settings, 0);

        require(essence(formatted).equals(essence(sql)), "only blanks and letter case change");
        require(
                after.statements() == before.statements() && after.errorCount() == before.errorCount(),
                "formatting keeps the verdicts");
        String again = SqlFormatter.format(formatted, settings, style);
        require(again.equals(formatted), "a second pass changes nothing, but made\n" + again + "\nof\n" + formatted);
    }

    private static String essence(String sql) {
        return sql.replaceAll("\\s", "").toUpperCase(Locale.ROOT);
    }

    private static void require(boolean holds, String promise) {
        if (!holds) {
            throw new AssertionError("Broken: " + promise);
        }
    }
}
