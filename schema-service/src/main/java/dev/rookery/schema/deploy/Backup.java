package dev.rookery.schema.deploy;

import dev.rookery.access.Disk;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.service.Call;
import dev.rookery.schema.script.Versions;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.Selection;
import dev.rookery.transfer.Totals;
import dev.rookery.transfer.dump.Dumper;
import dev.rookery.transfer.format.FolderStorage;
import dev.rookery.transfer.load.Loader;
import dev.rookery.transfer.option.DumpOptions;
import dev.rookery.transfer.option.LoadOptions;
import dev.rookery.transfer.option.OptionReader;
import dev.rookery.transfer.server.Errors;
import dev.rookery.transfer.server.Row;
import dev.rookery.transfer.sql.Account;
import dev.rookery.transfer.sql.Names;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import tools.jackson.databind.node.ObjectNode;

/** A dump of a schema from just before its upgrade, and the way back to it. */
final class Backup {
    private final Endpoint endpoint;
    private final LiveSchema schema;
    private final LiveSchema.State before;
    private final Commentary commentary;
    private final Path folder;
    private final String collation;
    private final List<String> routineGrants;
    private long rows;

    private Backup(Endpoint endpoint, LiveSchema schema, LiveSchema.State before, Path place, Commentary commentary) {
        this.endpoint = endpoint;
        this.schema = schema;
        this.before = before;
        this.commentary = commentary;
        RestoreRights.require(schema, before.objects());
        collation = collation();
        routineGrants = routineGrants();
        folder = newFolder(place);
    }

    /** Fails, and leaves nothing behind, unless the dump is complete and could be loaded. */
    static Backup take(
            Endpoint endpoint,
            LiveSchema schema,
            LiveSchema.State before,
            Path place,
            Commentary commentary,
            Cancellation cancellation) {
        Backup backup = new Backup(endpoint, schema, before, place, commentary);
        try {
            backup.dump(cancellation);
            return backup;
        } catch (RuntimeException e) {
            backup.delete();
            throw e;
        }
    }

    Path folder() {
        return folder;
    }

    /** The schema shows 0.0.0 until all is back. A cancel does not stop this. */
    void restore() {
        schema.session().execute("CREATE SCHEMA IF NOT EXISTS " + schema);
        schema.mark(Versions.IN_PROGRESS);
        schema.dropObjects(object -> !object.equals(schema.versionView()));
        if (!collation().equals(collation)) {
            schema.session().execute("ALTER SCHEMA " + schema + " COLLATE " + Names.quote(collation));
        }
        long loaded = load(Json.MAPPER.createObjectNode(), new Cancellation()).rows();
        if (loaded != rows || !Set.copyOf(schema.read().objects()).equals(Set.copyOf(before.objects()))) {
            throw new RookeryException(
                    ErrorCode.INTERNAL,
                    "The schema does not hold the objects and the %d rows that were dumped (%d were loaded)."
                            .formatted(rows, loaded),
                    "Compare it with the dump.");
        }
        regrant();
        schema.mark(before.version().orElseThrow());
    }

    void delete() {
        try {
            Disk.delete(folder);
        } catch (RookeryException e) {
            commentary.warn("The backup is no longer needed, but is still there. "
                    + e.failure().problem());
        }
    }

    private void dump(Cancellation cancellation) {
        Selection selection = new Selection.Schemas(List.of(schema.name()));
        DumpOptions options = DumpOptions.read(new OptionReader(null), selection);
        rows = transfer(
                        cancellation,
                        attempt -> Dumper.dump(endpoint, selection, new FolderStorage(folder), options, attempt))
                .rows();
        load(Json.MAPPER.createObjectNode().put("dryRun", true).put("dropExistingObjects", true), cancellation);
    }

    private Totals load(ObjectNode given, Cancellation cancellation) {
        given.put("progressFile", "")
                .putArray("excludeTables")
                .add(schema.versionView().quoted());
        LoadOptions options = LoadOptions.read(new OptionReader(given));
        return transfer(cancellation, attempt -> Loader.load(new FolderStorage(folder), endpoint, options, attempt));
    }

    private Totals transfer(Cancellation cancellation, Function<Attempt, Totals> work) {
        Path state;
        try {
            state = Files.createTempDirectory(folder.getParent(), ".transfer");
        } catch (IOException e) {
            throw RookeryException.io("write beside", folder, e);
        }
        try {
            return work.apply(new Attempt(Call.newId(), state, commentary, cancellation, Duration.ZERO, ""));
        } finally {
            Disk.delete(state);
        }
    }

    private String collation() {
        schema.session().use(schema.name());
        return schema.session()
                .value("SELECT DEFAULT_COLLATION_NAME FROM information_schema.SCHEMATA WHERE SCHEMA_NAME = DATABASE()");
    }

    /** Unlike a table's, a routine's grants go when it is dropped. */
    private List<String> routineGrants() {
        try {
            return schema
                    .session()
                    .query(
                            "SELECT User, Host, Routine_type, Routine_name, Proc_priv FROM mysql.procs_priv WHERE Proc_priv <> '' AND Db = DATABASE()")
                    .stream()
                    .map(this::grantOf)
                    .toList();
        } catch (RookeryException e) {
            if (!Errors.isDenied(e)) {
                throw e;
            }
            if (before.objects().stream().anyMatch(object -> object.kind().isRoutine())) {
                commentary.warn(
                        "The account cannot read mysql.procs_priv, so the backup has no grants on single routines.");
            }
            return List.of();
        }
    }

    private String grantOf(Row row) {
        List<String> privileges = List.of(row.text(4).split(",", -1));
        String plain = String.join(
                ", ",
                privileges.stream()
                        .filter(privilege -> !privilege.equals("Grant"))
                        .toList());
        boolean isRole = row.text(1).isEmpty() && schema.session().version().mariaDb();
        return "GRANT %s ON %s %s TO %s%s"
                .formatted(
                        plain.isEmpty() ? "USAGE" : plain,
                        row.text(2),
                        Names.quote(schema.name(), row.text(3)),
                        new Account(row.text(0), isRole ? null : row.text(1)),
                        privileges.contains("Grant") ? " WITH GRANT OPTION" : "");
    }

    private void regrant() {
        // The upgrade may have dropped a grantee, of which MariaDB would make a user without a password.
        schema.session().execute("SET sql_mode = '' /*M! 'NO_AUTO_CREATE_USER' */");
        for (String grant : routineGrants) {
            try {
                schema.session().execute(grant);
            } catch (RookeryException e) {
                commentary.warn(
                        "Not restored: %s. %s".formatted(grant, e.failure().problem()));
            }
        }
    }

    private static Path newFolder(Path place) {
        try {
            Files.createDirectories(place.getParent());
            for (int number = 1; ; number++) {
                Path folder = number == 1 ? place : place.resolveSibling(place.getFileName() + "_" + number);
                if (claim(folder)) {
                    return folder;
                }
            }
        } catch (IOException e) {
            throw RookeryException.io("create the folder", place, e);
        }
    }

    private static boolean claim(Path folder) throws IOException {
        try {
            Files.createDirectory(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            return true;
        } catch (FileAlreadyExistsException taken) {
            return false;
        }
    }
}
