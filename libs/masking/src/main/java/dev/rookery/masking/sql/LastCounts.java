package dev.rookery.masking.sql;

import dev.rookery.engines.Outcome;
import dev.rookery.engines.SqlStatement;
import dev.rookery.masking.lineage.Tables;
import dev.rookery.masking.value.Refusals;
import java.util.regex.Pattern;

/**
 * MariaDB's ROW_COUNT() and FOUND_ROWS() tell of the session's last statement and last query, and SHOW WARNINGS of
 * the last that opened a table. This refuses them where that would be one of Rookery's own.
 */
final class LastCounts {
    private static final Pattern EITHER = Pattern.compile("(?i)[`\"]?(row_count|found_rows)[`\"]?");
    private static final Pattern FOUND_ROWS = Pattern.compile("(?i)[`\"]?found_rows[`\"]?");
    private static final Pattern WARNINGS =
            Pattern.compile("(?is)^\\W*SHOW\\b.*\\bWARNINGS\\b|@@(\\w+\\.)?warning_count\\b");

    private boolean lastQueryIsOurs;
    private boolean lastHadWarnings;
    private boolean warningsAreLost;

    void check(SqlStatement statement, Tables.Grounds grounds) {
        // For a prepared statement the default schema is asked for.
        String verb = statement.shape().firstWord();
        boolean asksFirst = grounds.needsServer() || verb.equals("PREPARE") || verb.equals("EXECUTE");
        lastQueryIsOurs |= asksFirst;
        if (asksFirst && calls(grounds, EITHER)) {
            throw Refusals.of(
                    "beside a table or in dynamic SQL, ROW_COUNT() and FOUND_ROWS() would tell of Rookery's own check",
                    "Read the count by itself first, as in SELECT ROW_COUNT().");
        }
        if (lastQueryIsOurs && calls(grounds, FOUND_ROWS)) {
            throw Refusals.of(
                    "FOUND_ROWS() would tell of Rookery's own check of a later statement",
                    "Run the query again, and read the count straight after it.");
        }
        if (warningsAreLost && WARNINGS.matcher(statement.text()).find()) {
            throw Refusals.of(
                    "Rookery's own check has cleared the server's warnings",
                    "Read them in the reply of the statement that caused them.");
        }
    }

    /** A review ended in an error, and may have asked the server. */
    void doubt() {
        lastQueryIsOurs = true;
    }

    /** The definitions were checked again after the last statement. */
    void checkedAfter() {
        warningsAreLost |= lastHadWarnings;
    }

    void sent() {
        lastHadWarnings = false;
        warningsAreLost = false;
    }

    void succeeded(SqlStatement statement, Outcome outcome) {
        lastHadWarnings = outcome.warningCount() > 0;
        lastQueryIsOurs &= !statement.shape().isPlainQuery()
                && !statement.shape().firstWord().equals("SELECT");
    }

    private static boolean calls(Tables.Grounds grounds, Pattern function) {
        return !grounds.functions().isEmpty() && grounds.functions().stream().anyMatch(function.asMatchPredicate());
    }
}
