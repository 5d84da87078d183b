package dev.rookery.migrator.rewrite;

import dev.rookery.migrator.rewrite.Finding.Verdict;
import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.Tokens;
import java.util.List;
import java.util.Locale;

/** Options of a schema, or of a table and its columns, keys and partitions. */
final class TableOptions {
    private static final int UNKNOWN_ENGINE = 1286;
    /** Each is followed by a value. A directory is a place on the source's machine. */
    private static final List<String[]> WITHOUT_EQUIVALENT = List.of(
            new String[] {"TABLESPACE"},
            new String[] {"AUTOEXTEND_SIZE"},
            new String[] {"SECONDARY_ENGINE"},
            new String[] {"SECONDARY_LOAD"},
            new String[] {"ENGINE_ATTRIBUTE"},
            new String[] {"SECONDARY_ENGINE_ATTRIBUTE"},
            new String[] {"COLUMN_FORMAT"},
            new String[] {"STORAGE"},
            new String[] {"DATA", "DIRECTORY"},
            new String[] {"INDEX", "DIRECTORY"});

    private TableOptions() {}

    static Tokens withoutEquivalent(Tokens sql, int index, Site site) {
        int end = sql.is(index, "NOT", "SECONDARY") || sql.is(index, "READ", "ONLY") ? index + 2 : -1;
        end = sql.is(index, "READ", "ONLY") ? valueAt(sql, end) + 1 : end;
        for (String[] option : WITHOUT_EQUIVALENT) {
            end = sql.is(index, option) ? valueAt(sql, index + option.length) + 1 : end;
        }
        if (end < 0) {
            return sql;
        }
        site.signOff(Feature.TABLE_OPTIONS, "It has " + sql.part(index, end) + ".", "Dropped");
        return sql.replace(index, end, "");
    }

    static Tokens compression(Tokens sql, int index, Site site) {
        if (!sql.is(index, "COMPRESSION")) {
            return sql;
        }
        int value = valueAt(sql, index + 1);
        boolean on = !sql.name(value).isEmpty() && !sql.name(value).equalsIgnoreCase("none");
        if (on) {
            site.signOff(
                    Feature.TABLE_OPTIONS,
                    "It has " + sql.part(index, value + 1) + ". The target chooses the algorithm.",
                    "PAGE_COMPRESSED=1");
        }
        return sql.replace(index, value + 1, on ? "PAGE_COMPRESSED=1" : "");
    }

    /** MariaDB has no default per schema, and each table that took the default says so itself. */
    static Tokens encryption(Tokens sql, int index, Site site) {
        if (!sql.is(index, "ENCRYPTION")) {
            return sql;
        }
        int value = valueAt(sql, index + 1);
        boolean table = site.is(ObjectKind.TABLE);
        boolean on = sql.name(value).equalsIgnoreCase("Y");
        Feature feature = table ? Feature.TABLE_ENCRYPTION : Feature.SCHEMA_DEFAULT_ENCRYPTION;
        if (on && site.target.encrypts()) {
            site.info(
                    feature,
                    "It is encrypted.",
                    table ? "ENCRYPTED=YES" : "ENCRYPTED=YES on each table; a new table must say so itself");
        } else if (on) {
            site.report(
                    feature,
                    Verdict.LOAD_FAIL,
                    feature.error,
                    "It is encrypted, and the target has no key management plugin.",
                    "If accepted, it is stored unencrypted");
        }
        int start = sql.is(index - 1, "DEFAULT") ? index - 1 : index;
        return sql.replace(start, value + 1, on && table && site.target.encrypts() ? "ENCRYPTED=YES" : "");
    }

    static Tokens engine(Tokens sql, Site site) {
        String name = sql.name(sql.find(0, "ENGINE") + 2);
        if (!site.target.hasEngine(name.toLowerCase(Locale.ROOT))) {
            site.cannotLoad(Feature.UNSUPPORTED_TYPE, UNKNOWN_ENGINE, "The target lacks the engine " + name + ".");
        }
        return sql;
    }

    private static int valueAt(Tokens sql, int afterName) {
        return sql.type(afterName) == TokenType.EQUAL ? afterName + 1 : afterName;
    }
}
