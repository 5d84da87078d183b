package dev.rookery.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.rookery.access.Home;
import dev.rookery.access.PathGuard;
import dev.rookery.access.RemoteGuard;
import dev.rookery.access.Secret;
import dev.rookery.access.SecretBox;
import dev.rookery.access.Unlocked;
import dev.rookery.access.UserPaths;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.tool.Location;
import dev.rookery.storage.Caller;
import dev.rookery.storage.RemoteStorage;
import dev.rookery.storage.RemoteStorage.Place;
import dev.rookery.storage.RemoteStorage.Use;
import dev.rookery.storage.Urls;
import dev.rookery.transfer.format.FileStore;
import dev.rookery.transfer.format.FolderStorage;
import dev.rookery.transfer.imports.InputFile;
import dev.rookery.transfer.option.StorageOptions;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Turns the locations that a task names into storage, if the operator allows them. */
final class Places {
    private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]*)://.*", Pattern.DOTALL);

    private final Home home;
    private final PathGuard paths;
    private final RemoteGuard hosts;

    /** One of an import's locations. Its checks are made; a file that is missing is for the task to report. */
    interface Input {
        List<InputFile> files(Cancellation cancellation);
    }

    Places(Home home, PathGuard paths, RemoteGuard hosts) {
        this.home = home;
        this.paths = paths;
        this.hosts = hosts;
    }

    /** The location of a dump, load or export. */
    Place one(TaskSpec spec, StorageOptions storage, Use use) {
        Location location = requireNonNull(spec.location());
        if (isRemote(location, storage)) {
            return remote(spec, storage, use).apply(0);
        }
        Path real = path(location);
        Path folder = use.isFolder() ? real : folderOf(real);
        return new Place(
                cancellation -> new FolderStorage(folder),
                use.isFolder() ? "" : String.valueOf(real.getFileName()),
                true);
    }

    List<Input> inputs(TaskSpec spec, StorageOptions storage) {
        List<Location> locations = spec.inputs();
        List<Location> urls = locations.stream()
                .filter(location -> Urls.isWeb(location.text()))
                .toList();
        if (Set.copyOf(urls).size() < urls.size()) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "Two of the URLs are the same but for their query or token, so their progress could not be kept apart.",
                    "Import them one after the other.");
        }
        IntFunction<Place> remote = remote(spec, storage, Use.IMPORT);
        return IntStream.range(0, locations.size())
                .mapToObj(i -> isRemote(locations.get(i), storage) ? objects(remote.apply(i)) : files(locations.get(i)))
                .toList();
    }

    /** The real path, under an allowed one. */
    Path path(Location location) {
        return paths.check(typed(location));
    }

    /** Finds each of the task's locations by its position. */
    private IntFunction<Place> remote(TaskSpec spec, StorageOptions storage, Use use) {
        return position -> {
            TaskKeys keys = requireNonNull(spec.keys());
            TaskKeys.Given given = keys.reveal(spec, new SecretBox(home));
            Path base = spec.locations().get(position).base();
            Caller caller = new Caller(
                    Unlocked.redeem(keys.receipt()),
                    new Secret(given.sasToken()),
                    file -> path(new Location(file, base)),
                    hosts);
            return new RemoteStorage(caller, home.file("loads"))
                    .find(storage, given.locations().get(position), use);
        };
    }

    private static boolean isRemote(Location location, StorageOptions storage) {
        return !(storage instanceof StorageOptions.None) || Urls.isWeb(location.text());
    }

    private static Input objects(Place place) {
        return cancellation -> {
            FileStore store = place.store().apply(cancellation);
            List<String> names = place.listable() && InputFile.isPattern(place.name())
                    ? InputFile.matching(place.name(), store.list())
                    : List.of(place.name());
            return InputFile.requireSome(
                    names.stream().map(name -> new InputFile(store, name, name)).toList(), store, place.name());
        };
    }

    private Input files(Location location) {
        Path typed = typed(location);
        String name = String.valueOf(typed.getFileName());
        if (!InputFile.isPattern(name) || Files.exists(typed)) {
            InputFile one = file(typed);
            return cancellation -> List.of(one);
        }
        Path folder = paths.check(requireNonNull(typed.getParent()));
        FileStore store = new FolderStorage(folder);
        List<InputFile> matches = InputFile.matching(name, store.list()).stream()
                .map(match -> file(folder.resolve(match)))
                .toList();
        return cancellation -> InputFile.requireSome(matches, store, name);
    }

    private InputFile file(Path typed) {
        Path real = paths.check(typed);
        return new InputFile(
                new FolderStorage(folderOf(real)),
                String.valueOf(real.getFileName()),
                String.valueOf(typed.getFileName()));
    }

    private static Path folderOf(Path file) {
        if (Files.isDirectory(file)) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    file + " is a folder.",
                    "Name a file; an import also takes folder/*.csv.");
        }
        return requireNonNull(file.getParent());
    }

    private static Path typed(Location location) {
        Matcher url = SCHEME.matcher(location.text());
        if (url.matches() && !url.group(1).equalsIgnoreCase("file")) {
            // The rest of such a URL may be a token, so it is not repeated.
            throw new RookeryException(
                    ErrorCode.UNSUPPORTED,
                    "Rookery has no " + url.group(1) + ":// locations.",
                    "Name a path or an https URL. For a bucket, name only the prefix or object, and set the option s3BucketName, azureContainerName or osBucketName.");
        }
        try {
            String path = url.matches()
                    ? URLDecoder.decode(
                            location.text().substring("file://".length()).replace("+", "%2B"), UTF_8)
                    : location.text();
            return path.startsWith("~")
                    ? UserPaths.absolute(path)
                    : location.base().resolve(path);
        } catch (IllegalArgumentException e) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "\"" + location.text() + "\" is neither a path nor a file:// URL.",
                    "Name a path.",
                    e);
        }
    }
}
