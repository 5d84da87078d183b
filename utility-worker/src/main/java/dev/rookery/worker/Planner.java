package dev.rookery.worker;

import static java.util.Objects.requireNonNull;

import dev.rookery.access.Credentials;
import dev.rookery.access.Home;
import dev.rookery.access.SecretBox;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.profile.Profile;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.access.uri.DatabaseKind;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.tool.ConnectionRef;
import dev.rookery.contracts.tool.Location;
import dev.rookery.storage.RemoteStorage.Place;
import dev.rookery.storage.RemoteStorage.Use;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.Selection;
import dev.rookery.transfer.Totals;
import dev.rookery.transfer.copy.Copier;
import dev.rookery.transfer.dump.Dumper;
import dev.rookery.transfer.exports.Exporter;
import dev.rookery.transfer.format.FileStore;
import dev.rookery.transfer.imports.Importer;
import dev.rookery.transfer.imports.InputFile;
import dev.rookery.transfer.load.Loader;
import dev.rookery.transfer.load.Target;
import dev.rookery.transfer.option.CopyOptions;
import dev.rookery.transfer.option.DumpOptions;
import dev.rookery.transfer.option.ExportOptions;
import dev.rookery.transfer.option.ImportOptions;
import dev.rookery.transfer.option.LoadOptions;
import dev.rookery.transfer.option.OptionReader;
import dev.rookery.transfer.option.StorageOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Turns a task's description into work, with every check that needs no database. It runs when the task is asked for
 * and again before each attempt, as the allowed paths and the connections may have changed.
 */
final class Planner {
    private final Home home;
    private final ProfileStore profiles;
    private final Places places;

    /** @param notes for the task's messages */
    record Work(List<String> notes, Function<Attempt, Totals> run) {}

    Planner(Home home, ProfileStore profiles, Places places) {
        this.home = home;
        this.profiles = profiles;
        this.places = places;
    }

    TaskSpec.Party party(ConnectionRef ref) {
        return new TaskSpec.Party(ref, profile(ref).uri().toString());
    }

    TaskSpec withoutSecrets(TaskSpec given, Credentials caller) {
        return TaskKeys.hide(given, caller, new SecretBox(home));
    }

    Work plan(TaskSpec spec) {
        return switch (spec.kind()) {
            case DUMP_INSTANCE -> dump(spec, new Selection.Instance());
            case DUMP_SCHEMAS -> dump(spec, new Selection.Schemas(spec.schemas()));
            case DUMP_TABLES -> dump(spec, new Selection.Tables(spec.schemas().getFirst(), spec.tables()));
            case LOAD_DUMP -> load(spec);
            case COPY_INSTANCE -> copy(spec, new Selection.Instance());
            case COPY_SCHEMAS -> copy(spec, new Selection.Schemas(spec.schemas()));
            case COPY_TABLES -> copy(spec, new Selection.Tables(spec.schemas().getFirst(), spec.tables()));
            case EXPORT_TABLE -> export(spec);
            case IMPORT_TABLE -> importFiles(spec);
            case SERVICE_STEPS -> throw new IllegalArgumentException("Its own service plans " + spec.title());
        };
    }

    private Work dump(TaskSpec spec, Selection selection) {
        OptionReader reader = new OptionReader(spec.options());
        DumpOptions options = DumpOptions.read(reader, selection);
        StorageOptions storage = StorageOptions.read(reader);
        List<String> notes = reader.finish();
        Endpoint from = endpoint(spec.connection());
        return work(
                notes,
                places.one(spec, storage, Use.DUMP),
                (to, attempt) -> Dumper.dump(from, selection, to, options, attempt));
    }

    private Work load(TaskSpec spec) {
        OptionReader reader = new OptionReader(spec.options());
        LoadOptions given = LoadOptions.read(reader);
        StorageOptions storage = StorageOptions.read(reader);
        List<String> notes = reader.finish();
        Endpoint to = endpoint(spec.connection());
        Target.requireWritable(to);
        Location location = requireNonNull(spec.location());
        Place place = places.one(spec, storage, Use.LOAD);
        String progressFile = given.progressFile();
        LoadOptions options = progressFile == null || progressFile.isEmpty()
                ? given
                : withProgressFile(spec, places.path(new Location(progressFile, location.base())));
        return work(notes, place, (from, attempt) -> Loader.load(from, to, options, attempt));
    }

    private Work copy(TaskSpec spec, Selection selection) {
        OptionReader reader = new OptionReader(spec.options());
        CopyOptions options = CopyOptions.read(reader, selection);
        List<String> notes = reader.finish();
        Endpoint from = endpoint(spec.connection());
        Endpoint to = endpoint(requireNonNull(spec.target()));
        Target.requireWritable(to);
        return new Work(notes, attempt -> Copier.copy(from, selection, to, options, attempt));
    }

    private Work export(TaskSpec spec) {
        Location location = requireNonNull(spec.location());
        OptionReader reader = new OptionReader(spec.options());
        ExportOptions options = ExportOptions.read(reader, location.text());
        StorageOptions storage = StorageOptions.read(reader);
        List<String> notes = reader.finish();
        List<String> table = Exporter.tableName(spec.tables().getFirst());
        Endpoint from = endpoint(spec.connection());
        Place place = places.one(spec, storage, Use.EXPORT);
        return work(
                notes,
                place,
                (to, attempt) -> new Exporter(to, place.name(), options, attempt)
                        .export(from, table)
                        .totals());
    }

    private Work importFiles(TaskSpec spec) {
        OptionReader reader = new OptionReader(spec.options());
        ImportOptions options = ImportOptions.read(reader);
        StorageOptions storage = StorageOptions.read(reader);
        List<String> notes = reader.finish();
        Endpoint to = endpoint(spec.connection());
        Target.requireWritable(to);
        List<Places.Input> inputs = places.inputs(spec, storage);
        return new Work(notes, attempt -> {
            List<InputFile> files = inputs.stream()
                    .flatMap(input -> input.files(attempt.cancellation()).stream())
                    .toList();
            return new Importer(files, home.file("imports"), options, attempt)
                    .load(to)
                    .totals();
        });
    }

    private static Work work(List<String> notes, Place place, BiFunction<FileStore, Attempt, Totals> run) {
        return new Work(notes, attempt -> {
            try (FileStore store = place.store().apply(attempt.cancellation())) {
                return run.apply(store, attempt);
            }
        });
    }

    private static LoadOptions withProgressFile(TaskSpec spec, Path file) {
        return LoadOptions.read(
                new OptionReader(requireNonNull(spec.options()).deepCopy().put("progressFile", file.toString())));
    }

    private Endpoint endpoint(TaskSpec.Party party) {
        Profile profile = profile(party.ref());
        if (!profile.uri().toString().equals(party.uri())) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "The connection `%s` led to %s when the task began, and now leads to %s."
                            .formatted(profile.name(), party.uri(), profile.uri()),
                    "Start a new task.");
        }
        return profiles.endpoint(profile);
    }

    private Profile profile(ConnectionRef ref) {
        Profile profile = profiles.allowList()
                .named(ref.name())
                .orElseThrow(() -> new RookeryException(
                        ErrorCode.CONNECTION_NOT_ALLOWED,
                        "No MariaDB or MySQL connection is named `" + ref.name() + "`.",
                        "Use one that db.list_connections shows."));
        if (profile.uri().kind() != DatabaseKind.MARIADB) {
            throw new RookeryException(
                    ErrorCode.UNSUPPORTED,
                    "`%s` is not a MariaDB or MySQL connection, and only those can be dumped, loaded, copied, exported and imported."
                            .formatted(profile.name()),
                    "Use another connection.");
        }
        return profile;
    }
}
