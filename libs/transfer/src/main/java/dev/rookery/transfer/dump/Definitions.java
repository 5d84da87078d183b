package dev.rookery.transfer.dump;

import static java.util.Objects.requireNonNull;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.sql.Dialect;
import dev.rookery.sql.Syntax;
import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.server.Catalog;
import dev.rookery.transfer.server.Column;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.server.Errors;
import dev.rookery.transfer.server.Row;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.server.Table;
import dev.rookery.transfer.sql.CreateTable;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.SchemaObject;
import dev.rookery.transfer.sql.Tokens;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The definition of every object of an inventory, as the server shows it. */
final class Definitions {
    /** @param collation the schema's default */
    record OfSchema(Tokens create, String collation) {}

    private final Map<String, OfSchema> schemas = new HashMap<>();
    private final Map<SchemaObject, Definition> objects = new ConcurrentHashMap<>();
    private final Map<SchemaObject, List<Column>> hiddenColumns = new HashMap<>();

    static Definitions read(Crew crew, Inventory inventory, Consumer<String> warnings) {
        Definitions definitions = new Definitions();
        for (Inventory.Schema schema : inventory.schemas()) {
            Session lead = crew.lead();
            lead.use(schema.name());
            definitions.schemas.put(
                    schema.name(),
                    new OfSchema(
                            Tokens.of(lead.query("SHOW CREATE DATABASE IF NOT EXISTS " + Names.quote(schema.name()))
                                    .getFirst()
                                    .bytes(1)),
                            lead.value("SELECT @@collation_database")));
        }
        Map<SchemaObject, Table> tables =
                inventory.tables().stream().collect(Collectors.toMap(Table::id, table -> table));
        // A read-only session may not even show a view that draws on a sequence.
        Set<SchemaObject> refused = ConcurrentHashMap.newKeySet();
        crew.forEach(
                inventory.objects(),
                (session, object) -> Errors.at(object, () -> {
                    Table table = tables.get(object);
                    try {
                        definitions.objects.put(
                                object, table == null ? show(session, object) : table(session, table, warnings));
                    } catch (RookeryException e) {
                        if (object.kind() != ObjectKind.VIEW || Errors.numberOf(e) != Errors.READ_ONLY_TRANSACTION) {
                            throw e;
                        }
                        refused.add(object);
                    }
                }));
        if (!refused.isEmpty()) {
            Session plain = crew.open();
            // It reads nothing but the catalogue, so a read-only connection still changes nothing.
            plain.execute("SET SESSION TRANSACTION READ WRITE");
            Map<String, Map<String, List<Column>>> bySchema = new HashMap<>();
            for (SchemaObject view : refused) {
                Errors.at(view, () -> definitions.objects.put(view, show(plain, view)));
                definitions.hiddenColumns.put(
                        view,
                        bySchema.computeIfAbsent(view.schema(), new Catalog(plain)::columns)
                                .getOrDefault(view.name(), List.of()));
            }
        }
        return definitions;
    }

    List<Column> columnsOf(SchemaObject view, Inventory.Schema schema) {
        return hiddenColumns.getOrDefault(view, schema.columns().getOrDefault(view.name(), List.of()));
    }

    OfSchema of(String schema) {
        return requireNonNull(schemas.get(schema));
    }

    Definition of(SchemaObject object) {
        return requireNonNull(objects.get(object));
    }

    /** The objects that only one of the two has, or that differ. */
    List<SchemaObject> differencesFrom(Definitions other) {
        return Stream.concat(objects.keySet().stream(), other.objects.keySet().stream())
                .distinct()
                .filter(object -> !objects.containsKey(object)
                        || !other.objects.containsKey(object)
                        || !of(object).fingerprint().equals(other.of(object).fingerprint()))
                .toList();
    }

    private static Definition table(Session session, Table table, Consumer<String> warnings) {
        Tokens shown = withoutOwnSchema(
                Tokens.of(showCreate(session, table.id()).bytes(1)), table.id().schema());
        return new Definition(new ExactColumns(session, table, warnings)
                .restore(new CreateTable(shown))
                .tokens()
                .insertAfter(1, " IF NOT EXISTS"));
    }

    private static Definition show(Session session, SchemaObject object) {
        // A view is then shown without the name of its own schema, where it uses no other.
        session.use(object.schema());
        Row row = showCreate(session, object);
        return switch (object.kind()) {
            case SEQUENCE -> {
                Row state = session.query("SELECT next_not_cached_value, cycle_count FROM " + object.quoted())
                        .getFirst();
                yield new Definition(
                        Tokens.of(row.bytes(1)).insertAfter(1, " IF NOT EXISTS"),
                        Map.of(),
                        "",
                        "DO SETVAL(%s, %s, 0, %s)".formatted(Names.quote(object.name()), state.text(0), state.text(1)));
            }
            case VIEW -> stored(row, 1, Map.of(), "");
            case EVENT ->
                inOneCharset(
                        session,
                        stored(row, 3, Map.of("sql_mode", row.text(1), "time_zone", row.text(2)), row.text(6)),
                        text -> text.find(0, "DO"));
            case TRIGGER, PACKAGE, FUNCTION, PROCEDURE, PACKAGE_BODY -> {
                Definition shown = stored(row, 2, Map.of("sql_mode", row.text(1)), row.text(5));
                yield session.version().isMySql(8, 0)
                        ? inOneCharset(
                                session,
                                shown,
                                text -> object.kind() == ObjectKind.TRIGGER
                                        ? text.find(0, "FOR", "EACH", "ROW")
                                        : text.find(0, TokenType.OPEN))
                        : shown;
            }
            case TABLE -> throw new IllegalArgumentException(object.toString());
        };
    }

    /** The text is in its author's character set, which the two columns after it name. */
    private static Definition stored(Row row, int textAt, Map<String, String> own, String schemaCollation) {
        if (row.isNull(textAt)) {
            throw new RookeryException(
                    ErrorCode.STATEMENT_FAILED,
                    "The account may not read its definition.",
                    "Grant it SELECT on mysql.proc (MySQL 8: SHOW_ROUTINE), or set the option routines to false.");
        }
        Map<String, String> settings = new TreeMap<>(own);
        settings.put("character_set_client", row.text(textAt + 1));
        settings.put("character_set_results", row.text(textAt + 1));
        settings.put("collation_connection", row.text(textAt + 2));
        return new Definition(
                new Tokens(row.bytes(textAt), Syntax.of(Dialect.MARIADB, own.getOrDefault("sql_mode", ""))),
                settings,
                schemaCollation,
                "");
    }

    /** Where the server writes all before the body anew, that part is in UTF-8. */
    private static Definition inOneCharset(Session session, Definition shown, ToIntFunction<Tokens> bodyStart) {
        int body = bodyStart.applyAsInt(shown.create());
        byte[] head = session.query("SELECT CONVERT(_utf8mb4 %s USING %s)"
                        .formatted(
                                Names.hex(shown.create().before(body)),
                                shown.settings().get("character_set_client")))
                .getFirst()
                .bytes(0);
        return new Definition(shown.create().withHead(head, body), shown.settings(), shown.schemaCollation(), "");
    }

    private static Row showCreate(Session session, SchemaObject object) {
        return session.query("SHOW CREATE " + object.kind().keyword() + " " + object.quoted())
                .getFirst();
    }

    /** A default that draws on a sequence of the same schema must follow the table into another schema. */
    private static Tokens withoutOwnSchema(Tokens create, String schema) {
        Tokens result = create;
        for (int i = create.size() - 1; i >= 0; i--) {
            boolean drawsOnSequence = create.is(i, "NEXTVAL") || create.is(i, "LASTVAL") || create.is(i, "SETVAL");
            if (drawsOnSequence
                    && create.type(i + 3) == TokenType.DOT
                    && create.name(i + 2).equals(schema)) {
                result = result.replace(i + 2, i + 4, "");
            }
        }
        return result;
    }
}
