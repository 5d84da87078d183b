package dev.rookery.transfer.load;

import static java.util.Objects.requireNonNull;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.Stage;
import dev.rookery.transfer.format.DumpJson;
import dev.rookery.transfer.format.FileNames;
import dev.rookery.transfer.load.DumpContents.Schema;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.server.Errors;
import dev.rookery.transfer.server.ServerVersion;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.CreateTable;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.SchemaObject;
import dev.rookery.transfer.sql.ScriptStep;
import dev.rookery.transfer.sql.Tokens;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs a dump's scripts, and of each only the statements about objects that are still to be made. */
final class DdlLoader {
    private static final int MOST_TRIES = 10;
    private static final String OTHER_ENGINE = "1266";

    private final Crew crew;
    private final DumpContents dump;
    private final Progress progress;
    private final Clashes clashes;
    private final Attempt attempt;
    private final Set<SchemaObject> wanted;
    private final Map<String, List<ScriptStep>> scripts = new ConcurrentHashMap<>();

    /** Reads every script now, so that a missing one is found before anything changes. */
    DdlLoader(Crew crew, DumpContents dump, boolean loadDdl, Progress progress, Clashes clashes, Attempt attempt) {
        this.crew = crew;
        this.dump = dump;
        this.progress = progress;
        this.clashes = clashes;
        this.attempt = attempt;
        // A trigger that an earlier run dropped while it loaded rows comes back, whatever this run is asked to load.
        wanted = dump.definedObjects().stream()
                .filter(object -> loadDdl
                        || (object.kind() == ObjectKind.TRIGGER && progress.isStarted(Progress.Step.creating(object))))
                .collect(Collectors.toSet());
        for (Schema schema : dump.schemas()) {
            for (DumpedTable table : schema.tables()) {
                read(schema, table.stem() + ".sql", table.file().includesDdl() ? List.of(table.id()) : List.of());
                read(
                        schema,
                        table.stem() + FileNames.TRIGGERS_SUFFIX,
                        table.file().includesDdl() ? table.triggers() : List.of());
            }
            schema.views().stream()
                    .filter(wanted::contains)
                    .forEach(view -> read(schema, dump.viewStem(schema, view) + ".sql", List.of(view)));
            requireCreated(
                    schema,
                    schema.stem() + ".sql",
                    schemaScript(schema),
                    programs(schema, kind -> kind != ObjectKind.VIEW));
        }
    }

    /** Empty if the dump has no definitions. */
    Optional<CreateTable> definition(DumpedTable table) {
        return scripts.getOrDefault(table.stem() + ".sql", List.of()).stream()
                .map(ScriptStep::tokens)
                .filter(CreateTable::matches)
                .findFirst()
                .map(CreateTable::new);
    }

    boolean isToDo(SchemaObject object) {
        return wanted.contains(object) && !clashes.isKept(object) && !progress.isDone(Progress.Step.creating(object));
    }

    void runWhole(String name) {
        dump.optionalScript(name)
                .forEach(step ->
                        Errors.at(name, () -> crew.lead().execute(step.tokens().bytes())));
    }

    /** Events wait for {@link #createEvents}: one that fired now would meet half-loaded tables. */
    void createSchemas() {
        Stage stage = attempt.begin(
                "Executing schema DDL", Stage.Unit.STEPS, dump.schemas().size());
        Session session = crew.lead();
        for (Schema schema : dump.schemas()) {
            crew.checkGoing();
            Progress.Step step = Progress.Step.ofSchema("SCHEMA-DDL", schema.name());
            progress.start(step);
            List<ScriptStep> script = schemaScript(schema);
            if (!clashes.hasSchema(schema.name())) {
                byte[] create = script.stream()
                        .filter(ScriptStep::createsSchema)
                        .findFirst()
                        .map(found -> found.creatingSchema(schema.name()))
                        .orElseGet(() -> Tokens.of("CREATE DATABASE IF NOT EXISTS " + Names.quote(schema.name())))
                        .bytes();
                Errors.at("schema " + Names.quote(schema.name()), () -> session.execute(create));
            }
            create(
                    session,
                    schema.name(),
                    script,
                    programs(schema, kind -> kind != ObjectKind.VIEW && kind != ObjectKind.EVENT),
                    UnaryOperator.identity());
            progress.finish(step);
            stage.advance(1);
        }
    }

    void createTables(Indexes indexes) {
        List<DumpedTable> tables =
                dump.tables().stream().filter(table -> isToDo(table.id())).toList();
        Stage stage = attempt.begin("Executing table DDL", Stage.Unit.STEPS, tables.size());
        crew.forEach(tables, (session, table) -> {
            List<ScriptStep> script = script(table.stem() + ".sql");
            try {
                create(
                        session,
                        table.id().schema(),
                        script,
                        List.of(table.id()),
                        statement -> indexes.forLoading(table, statement, true));
            } catch (RookeryException e) {
                // A table of the target's own may refer to an index that was to come later.
                if (e.code() != ErrorCode.STATEMENT_FAILED) {
                    throw e;
                }
                create(
                        session,
                        table.id().schema(),
                        script,
                        List.of(table.id()),
                        statement -> indexes.forLoading(table, statement, false));
            }
            stage.advance(1);
        });
    }

    void createViews() {
        Map<SchemaObject, String> stems = new LinkedHashMap<>();
        dump.schemas()
                .forEach(schema -> schema.views().stream()
                        .filter(this::isToDo)
                        .forEach(view -> stems.put(view, dump.viewStem(schema, view))));
        Stage stage = attempt.begin("Executing view DDL", Stage.Unit.STEPS, stems.size());
        Session session = crew.lead();
        stems.forEach((view, stem) -> {
            progress.start(Progress.Step.creating(view));
            run(
                    session,
                    view.schema(),
                    dump.script(stem + FileNames.STAND_IN_SUFFIX),
                    Set.of(view.slot()),
                    view,
                    UnaryOperator.identity());
        });
        Map<String, List<SchemaObject>> byName =
                stems.keySet().stream().collect(Collectors.groupingBy(SchemaObject::name));
        Set<SchemaObject> ordered = new LinkedHashSet<>();
        Set<SchemaObject> seen = new HashSet<>();
        stems.keySet().forEach(view -> addAfterItsSources(view, stems, byName, seen, ordered));
        for (SchemaObject view : ordered) {
            crew.checkGoing();
            create(session, view.schema(), script(stems.get(view) + ".sql"), List.of(view), UnaryOperator.identity());
            stage.advance(1);
        }
    }

    void createTriggers() {
        for (DumpedTable table : dump.tables()) {
            if (table.triggers().stream().anyMatch(this::isToDo)) {
                crew.checkGoing();
                Progress.Step step = Progress.Step.ofTable("TRIGGERS-DDL", table.id());
                progress.start(step);
                create(
                        crew.lead(),
                        table.id().schema(),
                        script(table.stem() + FileNames.TRIGGERS_SUFFIX),
                        table.triggers(),
                        UnaryOperator.identity());
                progress.finish(step);
            }
        }
    }

    void createEvents() {
        dump.schemas()
                .forEach(schema -> create(
                        crew.lead(),
                        schema.name(),
                        schemaScript(schema),
                        programs(schema, kind -> kind == ObjectKind.EVENT),
                        event -> staysWithOrigin(schema, event) ? disabled(event) : event));
    }

    private static boolean staysWithOrigin(Schema schema, Tokens statement) {
        return !schema.name().equals(schema.origin()) && ScriptStep.namesSchema(statement, schema.origin());
    }

    /** Unasked, it would do to the old schema a second time what the old schema's own event does. */
    private static Tokens disabled(Tokens event) {
        int enable = event.find(0, "ENABLE");
        return enable >= 0 && enable < event.find(0, "DO") ? event.replace(enable, enable + 1, "DISABLE") : event;
    }

    /** A view built on a stand-in would not be updatable. Any name in its text may be that of another view. */
    private void addAfterItsSources(
            SchemaObject view,
            Map<SchemaObject, String> stems,
            Map<String, List<SchemaObject>> byName,
            Set<SchemaObject> seen,
            Set<SchemaObject> ordered) {
        if (!seen.add(view)) {
            return;
        }
        for (ScriptStep step : script(stems.get(view) + ".sql")) {
            Tokens text = step.tokens();
            for (int i = 0; step.creates() && i < text.size(); i++) {
                if (text.isName(i) && !text.is(i - 1, "AS")) {
                    byName.getOrDefault(text.name(i), List.of())
                            .forEach(source -> addAfterItsSources(source, stems, byName, seen, ordered));
                }
            }
        }
        ordered.add(view);
    }

    private void create(
            Session session,
            String schema,
            List<ScriptStep> script,
            List<SchemaObject> candidates,
            UnaryOperator<Tokens> edit) {
        List<SchemaObject> objects = candidates.stream().filter(this::isToDo).toList();
        if (objects.isEmpty()) {
            return;
        }
        objects.forEach(object -> progress.start(Progress.Step.creating(object)));
        run(
                session,
                schema,
                script,
                objects.stream().map(SchemaObject::slot).collect(Collectors.toSet()),
                objects.getFirst(),
                edit);
        objects.forEach(object -> progress.finish(Progress.Step.creating(object)));
    }

    private void run(
            Session session,
            String schema,
            List<ScriptStep> script,
            Set<SchemaObject> slots,
            SchemaObject first,
            UnaryOperator<Tokens> edit) {
        session.use(schema);
        // A script may switch the schema's collation for a routine, and the target's own must come back.
        String collation = script.stream().anyMatch(step -> step.tokens().is(0, "ALTER", "DATABASE"))
                ? session.value("SELECT @@collation_database")
                : "";
        for (ScriptStep step : script) {
            Tokens tokens = step.tokens();
            SchemaObject subject = step.kind() == null ? null : new SchemaObject(step.kind(), schema, step.name());
            if (subject != null && slots.contains(subject.slot())) {
                Errors.at(subject, () -> execute(session, subject, edit.apply(step.unqualified())));
            } else if (subject == null && !step.createsSchema() && !tokens.is(0, "USE")) {
                Errors.at(first, () -> execute(session, first, forTarget(tokens, session.version())));
            }
        }
        if (!collation.isEmpty()) {
            session.execute("ALTER DATABASE COLLATE " + collation);
        }
    }

    private static Tokens forTarget(Tokens setting, ServerVersion version) {
        if (setting.is(0, "ALTER", "DATABASE") && !setting.is(2, "COLLATE")) {
            return setting.replace(2, 3, "");
        }
        if (version.isMySql(8, 0) && setting.is(0, "SET", "SQL_MODE") && setting.type(3) == TokenType.STRING) {
            // MySQL 8 always behaves as this mode asked, and no longer knows its name.
            return setting.replace(
                    3,
                    4,
                    Names.literal(Stream.of(setting.name(3).split(","))
                            .filter(mode -> !mode.equals("NO_AUTO_CREATE_USER"))
                            .collect(Collectors.joining(","))));
        }
        return setting;
    }

    /** Tables whose foreign keys name each other can deadlock when they are created side by side. */
    private void execute(Session session, SchemaObject subject, Tokens statement) {
        for (int tries = 1; ; tries++) {
            try {
                if (session.execute(statement.bytes()) > 0 && CreateTable.matches(statement)) {
                    session.query("SHOW WARNINGS").stream()
                            .filter(warning -> warning.text(1).equals(OTHER_ENGINE))
                            .forEach(warning -> attempt.warn(
                                    "The target lacks the engine of the %s: %s.".formatted(subject, warning.text(2))));
                }
                return;
            } catch (RookeryException e) {
                if (!Errors.isWorthRepeating(e) || tries == MOST_TRIES) {
                    throw e;
                }
            }
        }
    }

    private List<SchemaObject> programs(Schema schema, Predicate<ObjectKind> kinds) {
        return schema.others().stream()
                .filter(object -> kinds.test(object.kind()) && wanted.contains(object))
                .toList();
    }

    private List<ScriptStep> schemaScript(Schema schema) {
        List<String> parts =
                schema.file().multifileDdl() ? List.of(".libraries.sql", ".routines.sql", ".events.sql") : List.of();
        return scripts.computeIfAbsent(
                schema.stem() + ".sql",
                name -> Stream.concat(
                                (schema.file().includesDdl() ? dump.script(name) : dump.optionalScript(name)).stream(),
                                parts.stream().flatMap(suffix -> dump.optionalScript(schema.stem() + suffix).stream()))
                        .toList());
    }

    private List<ScriptStep> script(String name) {
        return requireNonNull(scripts.get(name));
    }

    private void read(Schema schema, String name, List<SchemaObject> objects) {
        if (!objects.isEmpty()) {
            scripts.put(name, dump.script(name));
            requireCreated(schema, name, script(name), objects);
        }
    }

    /** A script that was cut short would otherwise run without complaint. */
    private void requireCreated(Schema schema, String name, List<ScriptStep> script, List<SchemaObject> objects) {
        Map<SchemaObject, Tokens> created = new HashMap<>();
        script.stream()
                .filter(ScriptStep::creates)
                .forEach(step -> created.put(
                        new SchemaObject(requireNonNull(step.kind()), schema.name(), step.name()).slot(),
                        step.unqualified()));
        for (SchemaObject object : objects) {
            Tokens statement = created.get(object.slot());
            if (statement == null) {
                throw DumpJson.damaged(dump.storage(), name, "it does not create the " + object);
            }
            if (staysWithOrigin(schema, statement)) {
                attempt.warn("The %s names the schema %s, and %s."
                        .formatted(
                                object,
                                Names.quote(schema.origin()),
                                object.kind() == ObjectKind.EVENT ? "so arrives disabled" : "goes on using it"));
            }
        }
    }
}
