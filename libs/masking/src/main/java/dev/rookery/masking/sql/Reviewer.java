package dev.rookery.masking.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.profile.MaskRules;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.SqlSession;
import dev.rookery.engines.SqlStatement;
import dev.rookery.masking.catalog.Definitions;
import dev.rookery.masking.lineage.Field;
import dev.rookery.masking.lineage.Functions;
import dev.rookery.masking.lineage.Lineage;
import dev.rookery.masking.lineage.Relation;
import dev.rookery.masking.lineage.Tables;
import dev.rookery.masking.lineage.Trace;
import dev.rookery.masking.model.Parsed;
import dev.rookery.masking.model.Unreadable;
import dev.rookery.masking.parse.Parsers;
import dev.rookery.masking.parse.Words;
import dev.rookery.masking.value.Refusals;
import dev.rookery.masking.value.Taint;
import dev.rookery.sql.Dialect;
import dev.rookery.sql.ReadOnlyGuard;
import dev.rookery.sql.SqlMode;
import dev.rookery.sql.StatementShape;
import dev.rookery.sql.Syntax;
import dev.rookery.sql.lex.TokenType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Decides whether one session may run a statement, and how its results are shown. What it does not know, it refuses. */
final class Reviewer {
    private static final Set<String> DATA =
            Set.of("SELECT", "WITH", "VALUES", "TABLE", "INSERT", "REPLACE", "UPDATE", "DELETE", "MERGE");
    private static final String[] PLAN_OPTIONS =
            "ANALYZE ANALYSE VERBOSE EXTENDED PARTITIONS ALL QUERY PLAN AST SYNTAX TREE PIPELINE ESTIMATE ,".split(" ");
    // After any of these the number of rows could depend on a value.
    private static final String[] CHOOSES_ROWS = """
            WHERE PREWHERE HAVING QUALIFY JOIN STRAIGHT_JOIN APPLY GROUP DISTINCT DISTINCTROW UNIQUE UNION INTERSECT EXCEPT MINUS
            TOP FETCH PIVOT UNPIVOT SAMPLE TABLESAMPLE FILL SETTINGS XMLTABLE SYSTEM_TIME PROCEDURE CONNECT""".split("\\s+");
    private static final Relation REPORT = new Relation(
            Stream.of(
                            "Message",
                            "Msg_text",
                            "Info",
                            "Info_binary",
                            "query",
                            "Last_Error",
                            "Last_SQL_Error",
                            "Last_IO_Error")
                    .map(label ->
                            Field.named(label, Taint.unknown("the server's messages and statements can quote values")))
                    .toList(),
            List.of(),
            Taint.CLEAR,
            false);

    private static final Relation BROKEN_KEYS = Relation.of(List.of(
            Field.named("table", Taint.CLEAR),
            Field.named("rowid", Taint.unknown("a row id can be a protected key")),
            Field.named("parent", Taint.CLEAR),
            Field.named("fkid", Taint.CLEAR)));

    private final SqlSession session;
    private final MaskRules rules;
    private final boolean writable;
    private final Tables tables;
    private final Map<String, byte[]> prepared = new HashMap<>();
    private final Map<String, Optional<String>> preparedIn = new HashMap<>();
    private String modeText = "";
    private SqlMode mode = SqlMode.of("");
    private boolean variablesInDoubt;

    Reviewer(SqlSession session, Definitions definitions, MaskRules rules, boolean writable) {
        this.session = session;
        this.rules = rules;
        this.writable = writable;
        tables = new Tables(definitions, rules, this::parseView);
    }

    static boolean isData(SqlStatement statement) {
        return DATA.contains(statement.shape().firstWord());
    }

    Verdict review(SqlStatement statement) {
        tables.statementBegins();
        try {
            return isData(statement) ? data(statement.sql()) : byWords(Words.of(statement.sql(), session.syntax()));
        } catch (StackOverflowError tooDeep) {
            throw Refusals.of("the statement nests too deeply to follow", "Split it into simpler ones.");
        }
    }

    /** Of the latest review. */
    Tables.Grounds grounds() {
        return tables.grounds();
    }

    void doubtVariables() {
        variablesInDoubt = true;
    }

    void forget() {
        tables.forget();
    }

    private Trace trace() {
        return new Trace(new Trace.Terms(rules, session.syntax().dialect(), writable, variablesInDoubt));
    }

    private SqlMode mode() {
        if (!modeText.equals(session.sqlMode())) {
            modeText = session.sqlMode();
            mode = SqlMode.of(modeText);
        }
        return mode;
    }

    private Parsed parseView(String query) {
        Syntax own = session.syntax();
        if (!own.dialect().isMySqlFamily()) {
            try {
                return Parsers.read(query.getBytes(UTF_8), own, mode());
            } catch (RookeryException doubtful) {
                throw new Unreadable("servers differ in how they read its text");
            }
        }
        SqlMode printed = SqlMode.of(own.ansiQuotes() ? "ANSI_QUOTES" : "");
        return Parsers.read(query.getBytes(UTF_8), Syntax.of(own.dialect(), printed, own.versionId()), printed);
    }

    private Verdict data(byte[] sql) {
        Trace trace = trace();
        try {
            Relation outputs = Lineage.of(Parsers.read(sql, session.syntax(), mode()), tables, trace);
            return Verdict.of(Verdict.Kind.DATA, outputs, trace);
        } catch (Unreadable e) {
            return unparsed(sql, Taint.unknown(String.valueOf(e.getMessage())));
        }
    }

    /** Every column is masked. If it names anything protected, it must also be a read that chooses no rows. */
    private Verdict unparsed(byte[] sql, Taint why) {
        Words words = Words.of(sql, session.syntax());
        Trace trace = trace();
        Mentions mentions = new Mentions(words, tables, trace);
        Optional<Taint> function = mentions.unseenFunction(0);
        boolean namesProtected = function.isPresent()
                || words.dialect() == Dialect.CLICKHOUSE
                || mentions.variableInDoubt().isPresent()
                || mentions.anyProtectedTable(0).isPresent()
                || words.names(0, words.size()).stream().anyMatch(rules::protectsEverywhere);
        boolean read = isRead(sql);
        boolean harmless = read
                && !words.has(CHOOSES_ROWS)
                && hasPlainLimits(words)
                && !(function.isPresent() && writable)
                && mentions.calls(0).stream()
                        .noneMatch(name -> Functions.givesRows(name) || Functions.keepsArgument(name));
        if ((namesProtected && !harmless) || words.has(";") || (!read && !isChangeOfOwnTables(words))) {
            throw Refusals.of(why.cause(), "Correct it, or write it in plainer SQL.");
        }
        boolean unseen = trace.runsUnseenCode() || !read;
        return new Verdict(Verdict.Kind.DATA, Relation.open(why), namesProtected || unseen ? why : null, unseen);
    }

    /** SQL Server runs a second statement without a semicolon. */
    private boolean isChangeOfOwnTables(Words words) {
        return words.dialect() != Dialect.SQLSERVER
                && IntStream.range(0, words.size())
                        .filter(index -> words.get(index).isName())
                        .mapToObj(index -> tables.find(words.dottedName(index)))
                        .flatMap(Optional::stream)
                        .noneMatch(table -> table.definition().isSystem());
    }

    private static boolean hasPlainLimits(Words words) {
        return IntStream.range(0, words.size())
                .filter(index -> words.is(index, "LIMIT", "OFFSET"))
                .allMatch(index -> index + 1 < words.size()
                        && words.get(index + 1).text().matches("\\d+")
                        && (index + 2 == words.size() || words.is(index + 2, "OFFSET", ")")));
    }

    private boolean isRead(byte[] sql) {
        try {
            ReadOnlyGuard.check(sql, session.syntax());
            return true;
        } catch (RookeryException changes) {
            return false;
        }
    }

    private Verdict byWords(Words words) {
        Trace trace = trace();
        Mentions mentions = new Mentions(words, tables, trace);
        if (words.size() == 0 || words.has(";")) {
            throw unknown(words);
        }
        Commands.requireOneStatement(words);
        return switch (words.get(0).text()) {
            case "EXPLAIN", "DESCRIBE", "DESC" -> plan(words, trace);
            case "ANALYZE" ->
                words.dialect().isMySqlFamily() && !words.is(1, "TABLE", "TABLES", "LOCAL", "NO_WRITE_TO_BINLOG")
                        ? plan(words, trace)
                        : command(mentions, trace);
            case "SHOW", "PRAGMA", "EXISTS" -> report(words, mentions, trace);
            case "SET" -> settings(words, trace);
            case "PREPARE", "EXECUTE" -> dynamic(words, mentions, trace);
            case "CALL" -> call(words, mentions, trace);
            case "CREATE", "ALTER", "RENAME" -> {
                new DdlReview(words, mentions, trace, this::data).check();
                yield Verdict.of(Verdict.Kind.COMMAND, REPORT, trace);
            }
            case "DROP", "TRUNCATE", "COMMENT", "OPTIMIZE", "CHECK", "REPAIR", "VACUUM", "REINDEX", "REFRESH" -> {
                if ((words.dialect() == Dialect.CLICKHOUSE && words.is(0, "OPTIMIZE"))
                        || (words.is(0, "VACUUM") && words.has("INTO"))) {
                    throw unknown(words);
                }
                yield command(mentions, trace);
            }
            default -> {
                if (!Commands.controlsSession(words)) {
                    throw unknown(words);
                }
                trace.touch(
                        words.is(0, "COMMIT", "END")
                                ? Taint.unknown("a deferred check can quote a value")
                                : Taint.CLEAR);
                yield Verdict.of(Verdict.Kind.COMMAND, REPORT, trace);
            }
        };
    }

    private static RookeryException unknown(Words words) {
        return Refusals.of(
                "what a statement that starts with %.40s does with protected values cannot be followed"
                        .formatted(words.size() == 0 ? "nothing" : words.get(0).text()),
                "Send one query, change or piece of table DDL at a time, or use a connection without mask rules.");
    }

    private static Verdict command(Mentions mentions, Trace trace) {
        mentions.anyProtectedTable(1).ifPresent(trace::touch);
        return Verdict.of(Verdict.Kind.COMMAND, REPORT, trace);
    }

    private Verdict plan(Words words, Trace trace) {
        int at = 1;
        if (words.is(1, "(") && !words.is(2, "(", "SELECT", "WITH", "VALUES", "TABLE")) {
            at = words.topLevel(1, ")") + 1;
        }
        while (words.is(at, PLAN_OPTIONS) || words.is(at + 1, "=")) {
            at += words.is(at + 1, "=") ? 3 : 1;
        }
        boolean describes = words.dialect().isMySqlFamily() || words.dialect() == Dialect.CLICKHOUSE;
        if (describes
                && !words.has("(", "SELECT", "UPDATE", "DELETE", "INSERT", "REPLACE", "FOR")
                && !words.is(0, "ANALYZE")
                && !(words.dialect() == Dialect.MYSQL && words.has("TABLE"))) {
            return Verdict.of(Verdict.Kind.REPORT, REPORT, trace);
        }
        if (at < 1
                || at >= words.size()
                || !(words.is(at, "(") || DATA.contains(words.get(at).text()))) {
            throw unknown(words);
        }
        return data(words.from(at)).asPlan();
    }

    private static Verdict report(Words words, Mentions mentions, Trace trace) {
        if (words.names(0, words.size()).stream().anyMatch("writable_schema"::equalsIgnoreCase)) {
            throw Refusals.of("that pragma would let a protected column be renamed", "Leave it out.");
        }
        if (words.has("=", "(")
                && words.is(0, "PRAGMA")
                && words.names(0, words.size()).stream().anyMatch("schema_version"::equalsIgnoreCase)) {
            throw Refusals.of("that pragma would let new rows be read by old column names", "Leave it out.");
        }
        mentions.requireNoReads(words.is(0, "PRAGMA") ? words.size() : 2);
        mentions.variableInDoubt().ifPresent(variable -> {
            throw Refusals.spelling("the condition", variable);
        });
        // The session fetches the warnings of a statement that reports some, and these report those of an earlier one.
        trace.touch(words.has("WARNINGS", "ERRORS") ? Taint.unknown("it can quote values") : Taint.CLEAR);
        boolean quotesData = words.is(
                        1, "RELAYLOG", "ENGINE", "EXPLAIN", "DESCRIBE", "DESC", "ANALYZE", "USER_VARIABLES", "PROFILES")
                || (words.is(1, "BINLOG") && words.is(2, "EVENTS"))
                || (words.dialect() == Dialect.POSTGRESQL
                        && trace.terms().variablesInDoubt()
                        && words.size() > 1
                        && words.get(words.size() - 1).type() != TokenType.WORD);
        if (quotesData && words.has("WHERE", "LIKE")) {
            throw unknown(words);
        }
        if (words.names(0, words.size()).stream().anyMatch("foreign_key_check"::equalsIgnoreCase)) {
            return Verdict.of(Verdict.Kind.REPORT, BROKEN_KEYS, trace);
        }
        return Verdict.of(
                Verdict.Kind.REPORT,
                quotesData ? Relation.open(Taint.unknown("this report can quote values")) : REPORT,
                trace);
    }

    private Verdict settings(Words words, Trace trace) {
        Commands.checkSettings(words);
        if (!words.dialect().isMySqlFamily()) {
            trace.touch(words.is(1, "CONSTRAINTS") ? Taint.unknown("a deferred check can quote a value") : Taint.CLEAR);
            Mentions mentions = new Mentions(words, tables, trace);
            mentions.requireNoReads(words.dialect() == Dialect.POSTGRESQL ? words.size() : 1);
            return Verdict.of(Verdict.Kind.COMMAND, REPORT, trace);
        }
        if (words.is(1, "STATEMENT")) {
            int body = words.topLevel(1, "FOR") + 1;
            if (body == 0
                    || (words.topLevel(1, "(") > 0 && words.topLevel(1, "(") < body)
                    || body == words.size()
                    || !DATA.contains(words.get(body).text())) {
                throw unknown(words);
            }
            return data(words.from(body));
        }
        Verdict values = data(words.from(0));
        return new Verdict(Verdict.Kind.COMMAND, REPORT, values.touched(), values.runsUnseenCode());
    }

    /** Only text that the statement itself gives can be checked. It is checked again each time that it runs. */
    private Verdict dynamic(Words words, Mentions mentions, Trace trace) {
        boolean immediate =
                words.is(0, "EXECUTE") && words.is(1, "IMMEDIATE") && words.size() > 2 && !words.is(2, "USING");
        if (words.size() < 2 || !(words.dialect().isMySqlFamily() || words.dialect() == Dialect.POSTGRESQL)) {
            throw unknown(words);
        }
        String name = words.dialect().isMySqlFamily()
                ? Field.fold(words.get(1).name())
                : words.get(1).name();
        byte[] text = words.is(0, "PREPARE") || immediate ? Commands.dynamicText(words, mode()) : prepared.get(name);
        if (text == null
                || !DATA.contains(StatementShape.of(text, session.syntax()).firstWord())) {
            throw Refusals.of(
                    "dynamic SQL can be followed only if it is one query or change in one string",
                    "Send the statement itself.");
        }
        Verdict inner = data(text);
        if (words.dialect().isMySqlFamily() && !immediate) {
            // The server looks its tables up in the schema that was the default when it was prepared.
            Optional<String> schema = session.catalog().currentSchema();
            if (words.is(0, "PREPARE")) {
                preparedIn.put(name, schema);
            } else if (!schema.equals(preparedIn.get(name))) {
                throw Refusals.of("`" + name + "` was prepared in another default schema", "Prepare it again.");
            }
        }
        if (words.is(0, "PREPARE")) {
            // PostgreSQL keeps the earlier one if the name is taken.
            if (words.dialect() == Dialect.POSTGRESQL && !Arrays.equals(prepared.getOrDefault(name, text), text)) {
                throw Refusals.of(
                        "`" + name + "` has been prepared from other text in this session", "Choose another name.");
            }
            prepared.put(name, text);
        } else {
            mentions.requireNoReads(2);
            mentions.variableInDoubt().ifPresent(variable -> {
                throw Refusals.copy(variable);
            });
        }
        Taint why = trace.touch(Taint.unknown("it is dynamic SQL"));
        return new Verdict(Verdict.Kind.DATA, Relation.open(why), why, inner.runsUnseenCode());
    }

    private static Verdict call(Words words, Mentions mentions, Trace trace) {
        int open = words.topLevel(0, "(");
        int arguments = open < 0 ? words.size() : open;
        words.names(0, arguments).forEach(Functions::refuseIfItRunsSql);
        mentions.requireNoReads(arguments);
        return Verdict.of(
                Verdict.Kind.COMMAND, Relation.open(trace.unseenCode("a procedure can return anything")), trace);
    }
}
