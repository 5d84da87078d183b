package dev.rookery.transfer.option;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.RookeryException;
import dev.rookery.sql.Dialect;
import dev.rookery.sql.ReadOnlyGuard;
import dev.rookery.sql.Syntax;
import dev.rookery.sql.lex.Lexer;
import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.Selection;
import dev.rookery.transfer.format.Compression;
import dev.rookery.transfer.format.RowFormat;
import dev.rookery.transfer.sql.Names;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * How to dump; docs/transfer.md describes each option.
 *
 * @param where by schema and table
 * @param targetVersion empty for the source's
 */
public record DumpOptions(
        Filters filters,
        int threads,
        boolean consistent,
        boolean chunking,
        long bytesPerChunk,
        Compression compression,
        RowFormat format,
        boolean ddl,
        boolean data,
        boolean users,
        boolean routines,
        boolean events,
        boolean triggers,
        Map<List<String>, String> where,
        Map<List<String>, List<String>> partitions,
        boolean checksum,
        boolean dryRun,
        long maxRate,
        boolean tzUtc,
        String characterSet,
        boolean skipConsistencyChecks,
        String targetVersion,
        JsonNode given) {

    /** In these, a byte of a longer character can look like a backslash or a line end. */
    private static final Set<String> UNESCAPABLE =
            Set.of("big5", "cp932", "gb18030", "gbk", "sjis", "swe7", "ucs2", "utf16", "utf16le", "utf32");

    /** The caller finishes the reader. */
    public static DumpOptions read(OptionReader options, Selection selection) {
        boolean instance = selection instanceof Selection.Instance;
        boolean tables = selection instanceof Selection.Tables;
        if (!instance) {
            options.withhold("users", "includeUsers", "excludeUsers", "includeSchemas", "excludeSchemas");
        }
        if (selection instanceof Selection.Tables(String schema, List<String> names)) {
            options.withhold(
                    "routines",
                    "events",
                    "includeTables",
                    "excludeTables",
                    "includeRoutines",
                    "excludeRoutines",
                    "includeEvents",
                    "excludeEvents");
            if (options.flag("all", false) != names.isEmpty()) {
                options.refuse(
                        "all",
                        names.isEmpty()
                                ? "must be true when `tables` is empty"
                                : "needs an empty `tables`, as it takes all of " + Names.quote(schema));
            }
        }
        boolean ddlOnly = options.flag("ddlOnly", false);
        boolean dataOnly = options.flag("dataOnly", false);
        boolean chunking = options.flag("chunking", true);
        boolean users = options.flag("users", instance);
        options.refuseTogether(ddlOnly && dataOnly, "dataOnly", "ddlOnly");
        options.refuseTogether(!chunking && options.has("bytesPerChunk"), "bytesPerChunk", "chunking: false");
        for (String filter : List.of("includeUsers", "excludeUsers")) {
            options.refuseTogether(!users && !options.texts(filter).isEmpty(), filter, "users: false");
        }
        Map<List<String>, String> where =
                options.byTable("where", "a condition", node -> node.isString() ? node.stringValue() : null);
        where.values().forEach(condition -> checkCondition(options, "where", condition));
        return new DumpOptions(
                Filters.read(options),
                options.threads("threads", 4),
                options.flag("consistent", true),
                chunking,
                options.size("bytesPerChunk", 64_000_000, 128_000),
                compression(options, "zstd"),
                Dialects.forWriting(options),
                !dataOnly,
                !ddlOnly,
                users && !dataOnly,
                options.flag("routines", !tables) && !dataOnly,
                options.flag("events", !tables) && !dataOnly,
                options.flag("triggers", true) && !dataOnly,
                where,
                options.byTable("partitions", "a list of names", OptionReader::textsOf),
                options.flag("checksum", false),
                options.flag("dryRun", false),
                options.size("maxRate", 0, 0),
                options.flag("tzUtc", true),
                characterSet(options),
                options.flag("skipConsistencyChecks", false),
                options.text("targetVersion", ""),
                options.given());
    }

    static String characterSet(OptionReader options) {
        String name = options.text("defaultCharacterSet", "utf8mb4").toLowerCase(Locale.ROOT);
        if (UNESCAPABLE.contains(name)) {
            options.refuse(
                    "defaultCharacterSet",
                    "cannot be " + name
                            + ", whose text cannot be escaped safely; the default keeps such columns exactly");
        }
        return name;
    }

    static Compression compression(OptionReader options, String fallback) {
        try {
            return Compression.parse(options.text("compression", fallback));
        } catch (IllegalArgumentException e) {
            options.refuse(
                    "compression", "must be zstd, gzip or none, with an optional ;level=N (zstd 1 to 22, gzip 0 to 9)");
            return Compression.parse("none");
        }
    }

    /** The condition goes between parentheses in a SELECT, and must stay there. */
    static void checkCondition(OptionReader options, String name, String condition) {
        Syntax syntax = Syntax.of(Dialect.MARIADB);
        Lexer lexer = Lexer.ofStatement(condition.getBytes(UTF_8), syntax);
        int depth = 0;
        boolean sound = !condition.isBlank();
        for (TokenType type = lexer.next(); type != TokenType.END; type = lexer.next()) {
            depth += type == TokenType.OPEN ? 1 : type == TokenType.CLOSE ? -1 : 0;
            sound &= depth >= 0 && type != TokenType.UNCLOSED && type != TokenType.SEMICOLON && !type.isComment();
        }
        if (!sound || depth != 0) {
            options.refuse(name, "needs SQL whose parentheses and quotes balance, with no comment or semicolon");
            return;
        }
        try {
            ReadOnlyGuard.check(("SELECT 1 FROM t WHERE (" + condition + ")").getBytes(UTF_8), syntax);
        } catch (RookeryException e) {
            options.refuse(name, "may only read (" + e.failure().problem() + ")");
        }
    }
}
