package dev.rookery.transfer.load;

import static java.util.Objects.requireNonNull;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.format.DumpJson;
import dev.rookery.transfer.format.FileNames;
import dev.rookery.transfer.format.Manifest;
import dev.rookery.transfer.format.SchemaFile;
import dev.rookery.transfer.format.Storage;
import dev.rookery.transfer.format.TableFile;
import dev.rookery.transfer.option.Filters;
import dev.rookery.transfer.option.LoadOptions;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.SchemaObject;
import dev.rookery.transfer.sql.ScriptStep;
import dev.rookery.transfer.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a dump holds and a load takes of it, under the names that it gets on the target. */
record DumpContents(
        Storage storage, Set<String> files, Manifest manifest, List<Schema> schemas, List<AccountBlock> accountBlocks) {
    private static final Set<String> CAPABILITIES = Set.of("partition_awareness", "multifile_schema_ddl");

    /** @param others all but tables and triggers */
    record Schema(
            String name,
            String origin,
            String stem,
            SchemaFile file,
            List<DumpedTable> tables,
            List<SchemaObject> others) {
        List<SchemaObject> views() {
            return others.stream()
                    .filter(object -> object.kind() == ObjectKind.VIEW)
                    .toList();
        }
    }

    static Manifest readManifest(Storage storage) {
        Manifest manifest = DumpJson.read(storage, FileNames.MANIFEST, Manifest.class);
        if (!manifest.version().startsWith("1.0.") && !manifest.version().startsWith("2.0.")) {
            throw unsupported("is in format " + manifest.version());
        }
        List<String> unknown = manifest.capabilities().stream()
                .map(Manifest.Capability::id)
                .filter(id -> !CAPABILITIES.contains(String.valueOf(id)))
                .toList();
        if (!unknown.isEmpty()) {
            throw unsupported("needs the capability " + Names.list(unknown));
        }
        return manifest;
    }

    static DumpContents read(Storage storage, Manifest manifest, LoadOptions options, Crew crew, Attempt attempt) {
        Filters.Sieve sieve = options.filters().sieve();
        List<String> names =
                manifest.schemas().stream().filter(sieve::admitsSchema).toList();
        if (!options.schema().isEmpty() && names.size() != 1) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The option schema needs exactly one schema, and there are %d: %s."
                            .formatted(names.size(), Names.list(names)),
                    "Choose one with includeSchemas.");
        }
        Reader reader = new Reader(storage, manifest, options, sieve, crew);
        List<Schema> schemas = names.stream()
                .map(name -> reader.schema(
                        name,
                        stem(storage, FileNames.MANIFEST, manifest.basenames().get(name))))
                .toList();
        List<AccountBlock> blocks = !options.loadUsers() || manifest.users() == null
                ? List.of()
                : AccountBlock.parse(storage.read(FileNames.USERS));
        if (options.loadUsers() && manifest.users() == null) {
            attempt.warn("The dump holds no accounts, so none are loaded.");
        }
        DumpContents contents = new DumpContents(
                storage,
                storage.list(),
                manifest,
                schemas,
                blocks.stream().filter(block -> sieve.admits(block.account())).toList());
        sieve.unmatched().forEach(attempt::warn);
        return contents;
    }

    List<DumpedTable> tables() {
        return schemas.stream().flatMap(schema -> schema.tables().stream()).toList();
    }

    /** Those for which the dump has a definition. */
    List<SchemaObject> definedObjects() {
        List<SchemaObject> objects = new ArrayList<>();
        for (Schema schema : schemas) {
            for (DumpedTable table : schema.tables()) {
                if (table.file().includesDdl()) {
                    objects.add(table.id());
                    objects.addAll(table.triggers());
                }
            }
            schema.others().stream()
                    .filter(object -> object.kind() == ObjectKind.VIEW
                            ? schema.file().includesViewsDdl()
                            : schema.file().includesDdl())
                    .forEach(objects::add);
        }
        return objects;
    }

    String viewStem(Schema schema, SchemaObject view) {
        return stem(storage, schema.stem() + ".json", schema.file().basenames().get(view.name()));
    }

    List<ScriptStep> script(String name) {
        return ScriptStep.split(storage.read(name));
    }

    List<ScriptStep> optionalScript(String name) {
        return files.contains(name) ? script(name) : List.of();
    }

    /** A stem comes from a file that anyone may have written, and must not lead out of the dump. */
    static String stem(Storage storage, String file, @Nullable String stem) {
        if (stem == null || stem.chars().anyMatch(c -> c == '/' || c == '\\' || c == 0)) {
            throw DumpJson.damaged(storage, file, "a basename is missing or holds a path separator");
        }
        return stem;
    }

    private static RookeryException unsupported(String reason) {
        return new RookeryException(
                ErrorCode.UNSUPPORTED,
                "The dump " + reason + ", which this Rookery cannot load.",
                "Load it with the program that made it.");
    }

    private record Reader(Storage storage, Manifest manifest, LoadOptions options, Filters.Sieve sieve, Crew crew) {
        Schema schema(String origin, String stem) {
            SchemaFile file = DumpJson.read(storage, stem + ".json", SchemaFile.class);
            String name = options.schema().isEmpty() ? origin : options.schema();
            List<SchemaObject> admitted = Stream.of(ObjectKind.values())
                    .flatMap(kind -> file.names(kind).stream()
                            .map(object ->
                                    new SchemaObject(kind, origin, kind.isTableLike() ? object : programName(object))))
                    .filter(sieve::admits)
                    .toList();
            List<SchemaObject> tables = admitted.stream()
                    .filter(object -> object.kind() == ObjectKind.TABLE)
                    .toList();
            Map<SchemaObject, DumpedTable> read = new ConcurrentHashMap<>();
            crew.forEach(
                    tables,
                    options.backgroundThreads(),
                    (session, table) -> read.put(
                            table,
                            table(
                                    table,
                                    name,
                                    stem(
                                            storage,
                                            stem + ".json",
                                            file.basenames().get(table.name())))));
            return new Schema(
                    name,
                    origin,
                    stem,
                    file,
                    tables.stream()
                            .map(table -> requireNonNull(read.get(table)))
                            .toList(),
                    admitted.stream()
                            .filter(object -> object.kind() != ObjectKind.TABLE)
                            .map(object -> new SchemaObject(object.kind(), name, object.name()))
                            .toList());
        }

        /** Format 1.0 lists a stored program in backticks if its name needs them. */
        private String programName(String listed) {
            return manifest.version().startsWith("1.") && listed.startsWith("`")
                    ? Tokens.of(listed).name(0)
                    : listed;
        }

        private DumpedTable table(SchemaObject origin, String schema, String stem) {
            TableFile file = DumpJson.read(storage, stem + ".json", TableFile.class);
            if (file.history() != null && file.history().version() != TableFile.History.VERSION) {
                throw unsupported("has history in format " + file.history().version());
            }
            return new DumpedTable(
                    new SchemaObject(ObjectKind.TABLE, schema, origin.name()),
                    origin,
                    stem,
                    file,
                    file.triggers().stream()
                            .map(this::programName)
                            .filter(name -> sieve.admitsTrigger(origin.schema(), origin.name(), name))
                            .map(name -> new SchemaObject(ObjectKind.TRIGGER, schema, name))
                            .toList());
        }
    }
}
