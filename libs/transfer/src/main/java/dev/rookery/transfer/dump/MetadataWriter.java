package dev.rookery.transfer.dump;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.Selection;
import dev.rookery.transfer.Stage;
import dev.rookery.transfer.format.DumpJson;
import dev.rookery.transfer.format.FileNames;
import dev.rookery.transfer.format.Manifest;
import dev.rookery.transfer.format.SchemaFile;
import dev.rookery.transfer.format.Storage;
import dev.rookery.transfer.format.TableFile;
import dev.rookery.transfer.option.DumpOptions;
import dev.rookery.transfer.server.Catalog;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.server.Table;
import dev.rookery.transfer.sql.Account;
import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.SchemaObject;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes the JSON and SQL files of a dump. */
final class MetadataWriter {
    private static final String VARIABLES =
            "SHOW GLOBAL VARIABLES WHERE Variable_name IN ('version', 'hostname', 'port', 'server_uuid', 'lower_case_table_names', 'partial_revokes')";

    private final Crew crew;
    private final DumpOptions options;
    private final Attempt attempt;
    private final Definitions definitions;
    private final FileNames names = new FileNames();
    private final Map<SchemaObject, Map<String, String>> dataStems = new HashMap<>();
    private final List<Consumer<Storage>> schemaFiles = new ArrayList<>();
    private final List<Consumer<Storage>> scripts = new ArrayList<>();
    private final List<Consumer<Storage>> tableFiles = new ArrayList<>();
    private boolean partitioned;
    private @Nullable Manifest manifest;

    MetadataWriter(Crew crew, DumpOptions options, Attempt attempt, Definitions definitions) {
        this.crew = crew;
        this.options = options;
        this.attempt = attempt;
        this.definitions = definitions;
    }

    static String now() {
        return DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss")
                .withZone(ZoneOffset.UTC)
                .format(Instant.now());
    }

    /** Names every file, and returns the stems of the data files by table and partition. */
    Map<SchemaObject, Map<String, String>> lay(
            Selection selection,
            Inventory inventory,
            Map<SchemaObject, TableScan> scans,
            @Nullable AccountScript accounts,
            Manifest.LogPosition position) {
        Map<String, String> stems = new LinkedHashMap<>();
        for (Inventory.Schema schema : inventory.schemas()) {
            stems.put(schema.name(), addSchema(schema, scans));
        }
        if (accounts != null) {
            scripts.add(storage -> storage.write(FileNames.USERS, accounts.script()));
        }
        for (String name : List.of(FileNames.PROLOGUE, FileNames.EPILOGUE)) {
            scripts.add(storage -> storage.write(name, "-- Rookery dump\n".getBytes(UTF_8)));
        }
        manifest = manifest(selection, stems, accounts, position);
        return dataStems;
    }

    void write(Storage storage) {
        DumpJson.write(storage, FileNames.MANIFEST, requireNonNull(manifest));
        run(storage, "Writing schema metadata", schemaFiles);
        run(storage, "Writing DDL", scripts);
        run(storage, "Writing table metadata", tableFiles);
    }

    private void run(Storage storage, String name, List<Consumer<Storage>> writes) {
        Stage stage = attempt.begin(name, Stage.Unit.STEPS, writes.size());
        crew.forEach(writes, (session, write) -> {
            write.accept(storage);
            stage.advance(1);
        });
    }

    private String addSchema(Inventory.Schema schema, Map<SchemaObject, TableScan> scans) {
        String stem = names.basename(schema.name());
        Map<String, String> stems = new LinkedHashMap<>();
        Map<String, List<SchemaObject>> triggers = schema.triggersByTable();
        for (Table table : schema.tables()) {
            String name = table.id().name();
            stems.put(name, addTable(requireNonNull(scans.get(table.id())), triggers.getOrDefault(name, List.of())));
        }
        for (SchemaObject view : schema.objects(ObjectKind.VIEW)) {
            String viewStem = names.basename(schema.name(), view.name());
            stems.put(view.name(), viewStem);
            script(
                    viewStem + FileNames.STAND_IN_SUFFIX,
                    () -> Scripts.standIn(view, definitions.columnsOf(view, schema)));
            script(viewStem + ".sql", () -> Scripts.view(view, definitions.of(view)));
        }
        script(stem + ".sql", () -> Scripts.schema(schema, definitions));
        schemaFiles.add(storage -> DumpJson.write(
                storage,
                stem + ".json",
                new SchemaFile(
                        schema.name(),
                        options.ddl(),
                        options.ddl(),
                        options.data(),
                        false,
                        schema.names(ObjectKind.TABLE),
                        schema.names(ObjectKind.VIEW),
                        schema.names(ObjectKind.EVENT),
                        schema.names(ObjectKind.FUNCTION),
                        schema.names(ObjectKind.PROCEDURE),
                        schema.names(ObjectKind.SEQUENCE),
                        schema.names(ObjectKind.PACKAGE),
                        schema.names(ObjectKind.PACKAGE_BODY),
                        stems)));
        return stem;
    }

    private String addTable(TableScan scan, List<SchemaObject> triggers) {
        SchemaObject table = scan.table().id();
        String stem = names.basename(table.schema(), table.name());
        boolean data = options.data() && Source.hasRows(scan.table());
        Map<String, String> partitions = new LinkedHashMap<>();
        scan.partitions()
                .forEach(
                        part -> partitions.put(part.name(), names.basename(table.schema(), table.name(), part.name())));
        partitioned |= !partitions.isEmpty();
        Map<String, String> stems = new HashMap<>(partitions);
        stems.put("", stem);
        TableFile.History history = data && scan.hasHistory()
                ? new TableFile.History(
                        TableFile.History.VERSION,
                        names.basename(table.schema(), table.name(), TableFile.HISTORY),
                        scan.periodName("ROW START"),
                        scan.periodName("ROW END"))
                : null;
        if (history != null) {
            stems.put(TableFile.HISTORY, history.basename());
        }
        dataStems.put(table, stems);
        script(stem + ".sql", () -> Scripts.table(definitions.of(table)));
        if (!triggers.isEmpty()) {
            script(stem + FileNames.TRIGGERS_SUFFIX, () -> Scripts.triggers(triggers, definitions));
        }
        tableFiles.add(storage -> storage.create(
                stem + ".json",
                DumpJson.text(new TableFile(
                        scan.layout(),
                        triggers.stream().map(SchemaObject::name).toList(),
                        data,
                        options.ddl(),
                        extension(options),
                        options.chunking(),
                        options.compression().method().name().toLowerCase(Locale.ROOT),
                        scan.table().uniqueKeys().stream()
                                .filter(Table.Key::isPrimary)
                                .flatMap(key -> key.names().stream())
                                .toList(),
                        List.copyOf(partitions.keySet()),
                        partitions,
                        scan.where(),
                        history))));
        return stem;
    }

    static String extension(DumpOptions options) {
        return options.format().extension() + options.compression().method().suffix();
    }

    private void script(String name, Supplier<byte[]> content) {
        if (options.ddl()) {
            scripts.add(storage -> storage.create(name, content.get()));
        }
    }

    private Manifest manifest(
            Selection selection,
            Map<String, String> stems,
            @Nullable AccountScript accounts,
            Manifest.LogPosition position) {
        Session session = crew.lead();
        Map<String, String> variables = new TreeMap<>();
        session.query(VARIABLES).forEach(row -> variables.put(row.text(0), row.text(1)));
        String version = variables.getOrDefault("version", session.version().text());
        String host = variables.get("hostname");
        return new Manifest(
                "Rookery",
                Manifest.VERSION,
                "dump" + selection.getClass().getSimpleName(),
                options.given(),
                List.copyOf(stems.keySet()),
                stems,
                accounts == null
                        ? null
                        : accounts.accounts().stream().map(Account::toString).toList(),
                options.characterSet(),
                options.tzUtc(),
                options.bytesPerChunk(),
                new Catalog(session).currentAccount().user(),
                host,
                version,
                new Manifest.Origin(
                        session.version().mariaDb() ? "mariadb" : "mysql",
                        position,
                        new Manifest.Topology(host + ":" + variables.get("port")),
                        variables),
                position.file(),
                position.position(),
                position.gtidExecuted(),
                !options.consistent(),
                options.consistent(),
                "ON".equals(variables.get("partial_revokes")),
                List.of(),
                partitioned ? List.of(Manifest.Capability.PARTITIONS) : List.of(),
                options.checksum(),
                options.targetVersion().isEmpty() ? version.split("-")[0] : options.targetVersion(),
                now());
    }
}
