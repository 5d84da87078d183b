package dev.rookery.transfer.dump;

import static java.util.Objects.requireNonNull;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.Selection;
import dev.rookery.transfer.option.DumpOptions;
import dev.rookery.transfer.option.Filters;
import dev.rookery.transfer.server.Catalog;
import dev.rookery.transfer.server.Column;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.server.Table;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.SchemaObject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The objects that a dump takes: the selection, less what the options and filters leave out. */
record Inventory(List<Schema> schemas) {
    static final Set<String> SYSTEM_SCHEMAS =
            Set.of("mysql", "sys", "information_schema", "performance_schema", "ndbinfo");

    /** @param columns of tables and views, by name */
    record Schema(String name, List<Catalog.Entry> entries, List<Table> tables, Map<String, List<Column>> columns) {
        List<SchemaObject> objects(ObjectKind kind) {
            return entries.stream()
                    .map(Catalog.Entry::object)
                    .filter(object -> object.kind() == kind)
                    .toList();
        }

        List<String> names(ObjectKind kind) {
            return objects(kind).stream().map(SchemaObject::name).toList();
        }

        Map<String, List<SchemaObject>> triggersByTable() {
            return entries.stream()
                    .filter(entry -> !entry.table().isEmpty())
                    .collect(Collectors.groupingBy(
                            Catalog.Entry::table, Collectors.mapping(Catalog.Entry::object, Collectors.toList())));
        }
    }

    static Inventory read(Session session, Selection selection, DumpOptions options, Filters.Sieve sieve) {
        Catalog catalog = new Catalog(session);
        List<String> present = catalog.schemas();
        List<String> names = switch (selection) {
            case Selection.Instance all ->
                present.stream()
                        .filter(name -> !SYSTEM_SCHEMAS.contains(name))
                        .filter(sieve::admitsSchema)
                        .toList();
            case Selection.Schemas(List<String> chosen) ->
                chosen.stream().distinct().toList();
            case Selection.Tables tables -> List.of(tables.schema());
        };
        requireAll("schema", names, present);
        return new Inventory(names.stream()
                .map(name -> schema(catalog, name, selection, options, sieve))
                .toList());
    }

    List<Table> tables() {
        return schemas.stream().flatMap(schema -> schema.tables().stream()).toList();
    }

    List<SchemaObject> objects() {
        return schemas.stream()
                .flatMap(schema -> schema.entries().stream())
                .map(Catalog.Entry::object)
                .toList();
    }

    static void requireAll(String what, Collection<String> wanted, Collection<String> present) {
        Set<String> known = Set.copyOf(present);
        List<String> missing = wanted.stream()
                .filter(name -> !known.contains(name))
                .map(Names::quote)
                .toList();
        if (!missing.isEmpty()) {
            throw new RookeryException(
                    ErrorCode.NOT_FOUND,
                    "The source has no %s %s.".formatted(what, Names.list(missing)),
                    "Check the spelling and letter case, and that the account may see it.");
        }
    }

    private static Schema schema(
            Catalog catalog, String name, Selection selection, DumpOptions options, Filters.Sieve sieve) {
        List<Catalog.Entry> all = catalog.objects(name);
        Set<String> chosen = selection instanceof Selection.Tables tables ? Set.copyOf(tables.names()) : Set.of();
        requireAll(
                "table in " + Names.quote(name) + " named",
                chosen,
                all.stream()
                        .map(Catalog.Entry::object)
                        .filter(object -> object.kind().isTableLike())
                        .map(SchemaObject::name)
                        .toList());
        List<Catalog.Entry> entries = new ArrayList<>();
        Set<String> taken = new LinkedHashSet<>();
        for (Catalog.Entry entry : all) {
            SchemaObject object = entry.object();
            boolean wanted = switch (object.kind()) {
                case TABLE ->
                    (chosen.isEmpty() || chosen.contains(object.name()))
                            && sieve.admits(object)
                            && taken.add(object.name());
                case VIEW, SEQUENCE ->
                    (chosen.isEmpty() || chosen.contains(object.name())) && sieve.admits(object) && options.ddl();
                case PACKAGE, FUNCTION, PROCEDURE, PACKAGE_BODY -> sieve.admits(object) && options.routines();
                case EVENT -> sieve.admits(object) && options.events();
                case TRIGGER ->
                    sieve.admitsTrigger(name, entry.table(), object.name())
                            && options.triggers()
                            && taken.contains(entry.table());
            };
            if (wanted) {
                entries.add(entry);
            }
        }
        Map<String, List<Column>> columns = catalog.columns(name);
        Map<String, Table> tables = catalog.tables(name, columns);
        requireAll("readable table in " + Names.quote(name) + " named", taken, tables.keySet());
        return new Schema(
                name,
                entries,
                taken.stream().map(table -> requireNonNull(tables.get(table))).toList(),
                columns);
    }
}
