package dev.rookery.transfer.load;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.transfer.option.LoadOptions;
import dev.rookery.transfer.option.LoadOptions.Deferral;
import dev.rookery.transfer.server.Errors;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.CreateTable;
import dev.rookery.transfer.sql.CreateTable.Element;
import dev.rookery.transfer.sql.CreateTable.Role;
import dev.rookery.transfer.sql.SchemaObject;
import dev.rookery.transfer.sql.Tokens;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Leaves a table's secondary indexes out until its rows are in, when one sorted build costs a fraction of keeping them
 * up row by row. What is still to be built follows from comparing the two definitions, so a rerun needs no record of it.
 */
final class Indexes {
    /** Below this, one more ALTER TABLE costs more than it saves. */
    private static final long WORTH_DEFERRING_BYTES = 1_000_000;

    private static final String DEFERRED = "TABLE-INDEX";
    private static final String FOREIGN_KEYS = "TABLE-FOREIGN-KEYS";

    private final DdlLoader ddl;
    private final Progress progress;
    private final LoadOptions options;
    private final boolean invisibleKeys;
    private final ToLongFunction<DumpedTable> dataBytes;
    private final Map<String, List<List<String>>> referencedColumns = new HashMap<>();
    private final Set<SchemaObject> deferred = ConcurrentHashMap.newKeySet();

    Indexes(
            DumpContents dump,
            DdlLoader ddl,
            Progress progress,
            LoadOptions options,
            ToLongFunction<DumpedTable> dataBytes) {
        this.ddl = ddl;
        this.progress = progress;
        this.options = options;
        this.dataBytes = dataBytes;
        invisibleKeys = requireNonNullElse(
                options.createInvisiblePks(),
                dump.manifest().compatibilityOptions().contains("create_invisible_pks"));
        for (DumpedTable table : dump.tables()) {
            ddl.definition(table)
                    .ifPresent(create -> create.elements(Role.FOREIGN_KEY)
                            .forEach(key -> referencedColumns
                                    .computeIfAbsent(key.referencedTable(), name -> new ArrayList<>())
                                    .add(key.referencedColumns())));
            if (progress.isDone(Progress.Step.creating(table.id())) && !progress.isDone(step(FOREIGN_KEYS, table))) {
                deferred.add(table.id());
            }
        }
    }

    /** The statement to run in place of one from a table's script. */
    Tokens forLoading(DumpedTable table, Tokens statement, boolean mayDefer) {
        if (!CreateTable.matches(statement)) {
            return statement;
        }
        CreateTable create = new CreateTable(statement);
        List<Element> later = mayDefer ? toDefer(table, create) : List.of();
        if (!later.isEmpty()) {
            deferred.add(table.id());
        }
        CreateTable now = create.without(later);
        return (invisibleKeys && create.elements(Role.PRIMARY_KEY).isEmpty() ? now.withInvisiblePrimaryKey() : now)
                .tokens();
    }

    /** How many secondary indexes may still be missing. */
    int awaited(DumpedTable table) {
        boolean open =
                options.loadIndexes() && deferred.contains(table.id()) && !progress.isDone(step(DEFERRED, table));
        return open
                ? (int) ddl.definition(table).orElseThrow().elements().stream()
                        .filter(Element::isSecondaryKey)
                        .count()
                : 0;
    }

    void build(Session session, DumpedTable table) {
        if (awaited(table) > 0) {
            progress.once(
                    step(DEFERRED, table),
                    () -> Errors.at("the indexes of " + table.id().quoted(), () -> {
                        List<Element> missing = missing(session, table, Element::isSecondaryKey);
                        add(
                                session,
                                table,
                                missing.stream()
                                        .filter(key -> key.role() != Role.FULLTEXT_KEY)
                                        .toList());
                        // InnoDB builds one of these at a time.
                        missing.stream()
                                .filter(key -> key.role() == Role.FULLTEXT_KEY)
                                .forEach(key -> add(session, table, List.of(key)));
                    }));
        }
    }

    void addForeignKeys(Session session, DumpedTable table) {
        if (deferred.contains(table.id()) && options.loadIndexes()) {
            progress.once(
                    step(FOREIGN_KEYS, table),
                    () -> Errors.at(
                            "the foreign keys of " + table.id().quoted(),
                            () -> add(
                                    session,
                                    table,
                                    missing(session, table, element -> element.role() == Role.FOREIGN_KEY))));
        }
    }

    private List<Element> toDefer(DumpedTable table, CreateTable create) {
        Deferral mode = options.deferTableIndexes();
        boolean worthIt = mode != Deferral.FASTEST
                || (create.isInnoDb() && dataBytes.applyAsLong(table) >= WORTH_DEFERRING_BYTES);
        boolean hasPeriod = create.isVersioned()
                || create.elements().stream()
                        .anyMatch(element -> element.tokens().is(0, "PERIOD"));
        if (mode == Deferral.OFF || !worthIt || hasPeriod) {
            return List.of();
        }
        if (mode == Deferral.FULLTEXT) {
            return create.elements(Role.FULLTEXT_KEY);
        }
        // Without a primary key, a unique one orders the table and tells repeated rows.
        boolean hasPrimary = !create.elements(Role.PRIMARY_KEY).isEmpty();
        List<Element> later = create.elements().stream()
                .filter(key -> key.isSecondaryKey() && (hasPrimary || key.role() != Role.UNIQUE_KEY))
                .toList();
        List<List<String>> needed =
                new ArrayList<>(referencedColumns.getOrDefault(table.id().name(), List.of()));
        create.elements(Role.COLUMN).stream()
                .filter(column -> column.tokens().find(1, "AUTO_INCREMENT") >= 0)
                .forEach(column -> needed.add(List.of(column.name().toLowerCase(Locale.ROOT))));
        List<List<String>> staying = create.without(later).elements().stream()
                .filter(Element::isKey)
                .map(Element::columns)
                .toList();
        boolean served = needed.stream()
                .allMatch(columns -> staying.stream().anyMatch(key -> Collections.indexOfSubList(key, columns) == 0));
        // A foreign key would make its own index, so it waits too.
        return later.isEmpty() || !served
                ? List.of()
                : Stream.concat(later.stream(), create.elements(Role.FOREIGN_KEY).stream())
                        .toList();
    }

    private List<Element> missing(Session session, DumpedTable table, Predicate<Element> ofKind) {
        List<Element> wanted = ddl.definition(table).map(CreateTable::elements).orElse(List.of()).stream()
                .filter(ofKind)
                .toList();
        Set<String> present = wanted.isEmpty()
                ? Set.of()
                : shown(session, table.id()).elements().stream()
                        .filter(ofKind)
                        .map(Element::name)
                        .collect(Collectors.toSet());
        return wanted.stream()
                .filter(element -> !present.contains(element.name()))
                .toList();
    }

    static CreateTable shown(Session session, SchemaObject table) {
        return new CreateTable(Tokens.of(
                session.query("SHOW CREATE TABLE " + table.quoted()).getFirst().bytes(1)));
    }

    private static void add(Session session, DumpedTable table, List<Element> elements) {
        if (!elements.isEmpty()) {
            session.use(table.id().schema());
            session.execute(elements.stream()
                    .map(element -> "ADD " + element.tokens())
                    .collect(
                            Collectors.joining(", ", "ALTER TABLE " + table.id().quoted() + " ", "")));
        }
    }

    private static Progress.Step step(String op, DumpedTable table) {
        return Progress.Step.ofTable(op, table.id());
    }
}
