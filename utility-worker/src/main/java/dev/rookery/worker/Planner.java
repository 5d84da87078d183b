package dev.rookery.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.rookery.access.PathGuard;
import dev.rookery.access.UserPaths;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.profile.Profile;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.access.uri.DatabaseKind;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.tool.ConnectionRef;
import dev.rookery.contracts.tool.Location;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.Selection;
import dev.rookery.transfer.Totals;
import dev.rookery.transfer.copy.Copier;
import dev.rookery.transfer.dump.Dumper;
import dev.rookery.transfer.format.FolderStorage;
import dev.rookery.transfer.format.Storage;
import dev.rookery.transfer.load.Loader;
import dev.rookery.transfer.load.Target;
import dev.rookery.transfer.option.CopyOptions;
import dev.rookery.transfer.option.DumpOptions;
import dev.rookery.transfer.option.LoadOptions;
import dev.rookery.transfer.option.OptionReader;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns a task's description into work, with every check that needs no database. It runs when the task is asked for
 * and again before each attempt, as the allowed paths and the connections may have changed.
 */
final class Planner {
    private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]*)://.*", Pattern.DOTALL);

    private final ProfileStore profiles;
    private final PathGuard paths;

    /** @param notes for the task's messages */
    record Work(List<String> notes, Function<Attempt, Totals> run) {}

    Planner(ProfileStore profiles, PathGuard paths) {
        this.profiles = profiles;
        this.paths = paths;
    }

    TaskSpec.Party party(ConnectionRef ref) {
        return new TaskSpec.Party(ref, profile(ref).uri().toString());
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
            case SERVICE_STEPS -> throw new IllegalArgumentException("Its own service plans " + spec.title());
        };
    }

    private Work dump(TaskSpec spec, Selection selection) {
        OptionReader reader = new OptionReader(spec.options());
        DumpOptions options = DumpOptions.read(reader, selection);
        List<String> notes = reader.finish();
        Endpoint from = endpoint(spec.connection());
        Storage to = new FolderStorage(checked(requireNonNull(spec.location())));
        return new Work(notes, attempt -> Dumper.dump(from, selection, to, options, attempt));
    }

    private Work load(TaskSpec spec) {
        OptionReader reader = new OptionReader(spec.options());
        LoadOptions given = LoadOptions.read(reader);
        List<String> notes = reader.finish();
        Endpoint to = endpoint(spec.connection());
        Target.requireWritable(to);
        Location location = requireNonNull(spec.location());
        Storage from = new FolderStorage(checked(location));
        String progressFile = given.progressFile();
        LoadOptions options = progressFile == null || progressFile.isEmpty()
                ? given
                : withProgressFile(spec, checked(new Location(progressFile, location.base())));
        return new Work(notes, attempt -> Loader.load(from, to, options, attempt));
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

    private static LoadOptions withProgressFile(TaskSpec spec, Path file) {
        return LoadOptions.read(
                new OptionReader(requireNonNull(spec.options()).deepCopy().put("progressFile", file.toString())));
    }

    private Path checked(Location location) {
        Matcher url = SCHEME.matcher(location.text());
        if (url.matches() && !url.group(1).equalsIgnoreCase("file")) {
            // The rest of such a URL may be a token, so it is not repeated.
            throw new RookeryException(
                    ErrorCode.UNSUPPORTED,
                    "Rookery reads and writes dumps only in local folders, not at " + url.group(1) + ":// locations.",
                    "Name a folder.");
        }
        try {
            String path = url.matches()
                    ? URLDecoder.decode(
                            location.text().substring("file://".length()).replace("+", "%2B"), UTF_8)
                    : location.text();
            return paths.check(
                    path.startsWith("~")
                            ? UserPaths.absolute(path)
                            : location.base().resolve(path));
        } catch (IllegalArgumentException e) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "\"" + location.text() + "\" is neither a path nor a file:// URL.",
                    "Name a folder.",
                    e);
        }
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
                    "`%s` is not a MariaDB or MySQL connection, and only those can be dumped, loaded and copied."
                            .formatted(profile.name()),
                    "Use another connection.");
        }
        return profile;
    }
}
