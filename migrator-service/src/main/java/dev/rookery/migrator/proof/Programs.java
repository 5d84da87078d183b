package dev.rookery.migrator.proof;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.migrator.rewrite.Contents;
import dev.rookery.sql.Dialect;
import dev.rookery.sql.Syntax;
import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.server.Row;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.SchemaObject;
import dev.rookery.transfer.sql.ScriptStep;
import dev.rookery.transfer.sql.Tokens;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Compares the code of routines, triggers and events, which a server keeps as it was written. Thread-safe. */
final class Programs {
    private final Contents expected;
    /** By script, since one holds all of a schema's routines. */
    private final Map<String, Map<SchemaObject, Tokens>> definitions = new ConcurrentHashMap<>();

    Programs(Contents expected) {
        this.expected = expected;
    }

    boolean differs(Session session, SchemaObject program, String script) {
        ObjectKind kind = program.kind();
        Row shown = session.query("SHOW CREATE " + kind.keyword() + " " + program.quoted())
                .getFirst();
        int column = kind == ObjectKind.EVENT ? 3 : 2;
        // Without SELECT on mysql, an account sees only its own routines' code.
        if (shown.isNull(column)) {
            throw new RookeryException(
                    ErrorCode.STATEMENT_FAILED, "its code is hidden until the account gets SELECT on mysql.proc", "");
        }
        Tokens wanted = requireNonNull(definitions
                .computeIfAbsent(script, name -> read(name, program.schema()))
                .get(program.slot()));
        Tokens found = new Tokens(shown.bytes(column), Syntax.of(Dialect.MARIADB, shown.text(1)));
        return !code(kind, wanted).equals(code(kind, found))
                || (kind == ObjectKind.TRIGGER && !occasion(wanted).equals(occasion(found)));
    }

    private Map<SchemaObject, Tokens> read(String script, String schema) {
        return expected.script(script).stream()
                .filter(ScriptStep::creates)
                .collect(Collectors.toMap(
                        step -> new SchemaObject(requireNonNull(step.kind()), schema, step.name()).slot(),
                        ScriptStep::tokens));
    }

    /** Such as BEFORE INSERT, and the table. */
    private static List<String> occasion(Tokens trigger) {
        int on = trigger.find(0, "ON");
        return List.of(
                trigger.name(on - 2).toUpperCase(Locale.ROOT),
                trigger.name(on - 1).toUpperCase(Locale.ROOT),
                trigger.name(trigger.find(on, "FOR", "EACH", "ROW") - 1).toLowerCase(Locale.ROOT));
    }

    /** Less the head and its COMMENT, which each server writes in its own way. */
    private static List<String> code(ObjectKind kind, Tokens sql) {
        int head = kind == ObjectKind.TRIGGER
                ? sql.find(0, "FOR", "EACH", "ROW") + 3
                : kind == ObjectKind.EVENT ? sql.find(0, "DO") : sql.find(0, TokenType.OPEN);
        int start = sql.is(head, "FOLLOWS") || sql.is(head, "PRECEDES") ? head + 2 : head;
        int type = kind == ObjectKind.FUNCTION ? sql.after(start) : sql.size();
        int body = IntStream.range(type, sql.size())
                .filter(at -> sql.is(at, "BEGIN") || sql.is(at, "RETURN"))
                .findFirst()
                .orElse(type);
        return IntStream.concat(IntStream.range(start, type), IntStream.range(body, sql.size()))
                .filter(at -> sql.type(at) != TokenType.SEMICOLON
                        && !(sql.type(at) == TokenType.STRING && sql.is(at - 1, "COMMENT")))
                .mapToObj(at -> new String(sql.part(at, at + 1).bytes(), ISO_8859_1))
                .toList();
    }
}
