package dev.rookery.rehearsal.diff;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.contracts.Cancellation;
import dev.rookery.rehearsal.server.Collations;
import dev.rookery.rehearsal.server.Visit;
import dev.rookery.sql.Dialect;
import dev.rookery.sql.Syntax;
import dev.rookery.transfer.dump.Blueprint;
import dev.rookery.transfer.dump.Definition;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.server.ServerVersion;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.SchemaObject;
import dev.rookery.transfer.sql.Tokens;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One schema's definitions, as a server shows them. Only schemas from servers of one series can be compared. */
public final class Schema {
    private final String name;
    private final ServerVersion server;
    private final String collation;
    private final Map<String, TableShape> tables = new TreeMap<>();
    private final Map<String, Program> programs = new LinkedHashMap<>();
    private final Set<ObjectKind> hidden = EnumSet.noneOf(ObjectKind.class);
    private final Set<String> notes = new LinkedHashSet<>();

    private Schema(String name, ServerVersion server, String collation) {
        this.name = name;
        this.server = server;
        this.collation = collation;
    }

    public static Schema read(Endpoint endpoint, String name, Cancellation cancellation) {
        return Visit.to(endpoint, cancellation, crew -> read(crew, name));
    }

    public static Schema read(Crew crew, String name) {
        Session session = crew.lead();
        List<String> warnings = new ArrayList<>();
        Blueprint blueprint = Blueprint.read(crew, name, warnings::add);
        Schema schema = new Schema(name, session.version(), blueprint.collation());
        schema.notes.addAll(warnings);
        blueprint.hidden().forEach(schema::hide);
        Collations collations = new Collations(session, name);
        Set<String> objects =
                blueprint.objects().keySet().stream().map(SchemaObject::name).collect(Collectors.toSet());
        Map<String, Program.Start> starts = eventStarts(session, name);
        blueprint.objects().forEach((id, definition) -> {
            Tokens shown = new Tokens(
                    inUtf8(session, definition),
                    Syntax.of(
                            session.version().mariaDb() ? Dialect.MARIADB : Dialect.MYSQL,
                            definition.settings().getOrDefault("sql_mode", "")));
            if (id.kind() == ObjectKind.TABLE) {
                schema.tables.put(id.name(), new TableShape(id, shown, collations));
            } else {
                Program program = Program.of(
                        id,
                        shown,
                        definition.settings(),
                        objects,
                        id.kind() == ObjectKind.EVENT ? starts.get(id.name()) : null);
                schema.programs.put(program.key(), program);
            }
        });
        return schema;
    }

    /** With this one's name and defaults, and nothing in it. */
    public Schema emptied() {
        return new Schema(name, server, collation);
    }

    public String name() {
        return name;
    }

    public String collation() {
        return collation;
    }

    ServerVersion server() {
        return server;
    }

    Map<String, TableShape> tables() {
        return tables;
    }

    /** By {@link Program#key}, with triggers in firing order. */
    Map<String, Program> programs() {
        return programs;
    }

    /** The kinds that the account cannot see. */
    Set<ObjectKind> hidden() {
        return hidden;
    }

    Set<String> notes() {
        return notes;
    }

    /** Marks what the account of the original could not see: {@code triggers}, {@code events} or {@code routines}. */
    public void hide(String option) {
        Stream.of(ObjectKind.values())
                .filter(kind -> option.equals(kind.isRoutine() ? "routines" : kind.label() + "s"))
                .forEach(hidden::add);
        notes.add("The account cannot see the %s of %s, so none are compared.".formatted(option, Names.quote(name)));
    }

    /** A program is shown in its author's character set. */
    private static byte[] inUtf8(Session session, Definition definition) {
        String charset = definition.settings().getOrDefault("character_set_client", "utf8mb4");
        byte[] shown = definition.create().bytes();
        return charset.startsWith("utf8") || charset.equals("binary")
                ? shown
                : session.query("SELECT CONVERT(_%s %s USING utf8mb4)".formatted(charset, Names.hex(shown)))
                        .getFirst()
                        .bytes(0);
    }

    private static Map<String, Program.Start> eventStarts(Session session, String schema) {
        return session.query("""
                SELECT EVENT_SCHEMA, EVENT_NAME, IFNULL(STARTS, EXECUTE_AT),
                  TIMESTAMPDIFF(SECOND, CREATED, CONVERT_TZ(IFNULL(STARTS, EXECUTE_AT), TIME_ZONE, @@time_zone))
                FROM information_schema.EVENTS WHERE EVENT_SCHEMA =\s""" + Names.literal(schema)).stream()
                .filter(row -> row.text(0).equals(schema))
                .collect(Collectors.toMap(row -> row.text(1), row -> new Program.Start(row.text(2), row.number(3))));
    }
}
