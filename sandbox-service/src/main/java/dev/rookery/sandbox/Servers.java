package dev.rookery.sandbox;

import static java.util.Objects.requireNonNull;

import dev.rookery.access.Home;
import dev.rookery.access.PathGuard;
import dev.rookery.access.SettingsStore;
import dev.rookery.access.UserPaths;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.Version;
import dev.rookery.contracts.sandbox.SandboxApi.Source;
import dev.rookery.contracts.service.Call;
import dev.rookery.processes.Deadline;
import dev.rookery.processes.Processes;
import dev.rookery.sandbox.ServerIndex.Release;
import dev.rookery.transfer.server.ServerVersion;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the server for a sandbox: the one named, the one on PATH, an earlier download, or a new one. Thread-safe. */
final class Servers {
    record Choice(ServerBinary binary, Source source) {}

    /** Tells a binary from the one that an upgrade put in its place. */
    private record Stamp(Path path, @Nullable Object identity, FileTime modified, long size) {}

    private final Path root;
    private final SettingsStore settings;
    private final PathGuard guard;
    private final Map<Stamp, ServerBinary> asked = new ConcurrentHashMap<>();
    private final Turns<Version> downloads = new Turns<>();

    Servers(Home home, SettingsStore settings, PathGuard guard) {
        root = home.file("servers");
        this.settings = settings;
        this.guard = guard;
    }

    ServerIndex index() {
        String file = settings.get().sandboxIndex();
        return ServerIndex.load(file == null ? null : UserPaths.absolute(file), ServerIndex.thisPlatform());
    }

    /** The binary that a caller's mariadbd_path means, if the caller may run it. Runs nothing. */
    Path permitted(Path named, Call call) {
        Optional<Path> found = Files.isDirectory(named)
                ? ServerBinary.findIn(named, ServerBinary.NAMES)
                : Optional.of(named).filter(Files::isRegularFile);
        if (found.isPresent() && isKnown(found.get(), call)) {
            return found.get();
        }
        guard.check(named);
        return guard.check(found.orElseThrow(() -> new RookeryException(
                ErrorCode.NOT_FOUND,
                "There is no mariadbd or mysqld at " + named + ".",
                "Name a server binary, or the folder that it is installed in.")));
    }

    Choice named(Path permitted, Call call) {
        return new Choice(ask(permitted, call), isDownloaded(permitted) ? Source.INSTALLED : Source.PATH);
    }

    Choice choose(VersionRequest request, Call call) {
        Optional<ServerBinary> onPath = onPath(call).map(binary -> ask(binary, call));
        if (onPath.isPresent() && request.admits(onPath.get().version())) {
            return new Choice(onPath.get(), Source.PATH);
        }
        NavigableMap<Version, Path> installed = installed();
        for (Map.Entry<Version, Path> server : installed.descendingMap().entrySet()) {
            if (request.admits(server.getKey())) {
                return new Choice(ask(server.getValue(), call), Source.INSTALLED);
            }
        }
        ServerIndex index = index();
        Release release = index.newest(request)
                .orElseThrow(() -> new RookeryException(
                        ErrorCode.NOT_FOUND,
                        "No server%s was found. On PATH: %s. Downloaded: %s. To download for %s: %s."
                                .formatted(
                                        request.isAny() ? "" : " of version " + request,
                                        onPath.map(String::valueOf).orElse("none"),
                                        installed.keySet(),
                                        index.platform(),
                                        index.releases().keySet()),
                        "Choose one of these, or name a server with mariadbd_path."));
        return new Choice(
                ask(downloads.take(release.version(), call.cancellation(), () -> install(release, call)), call),
                Source.DOWNLOADED);
    }

    /**
     * Of the servers at hand, one of this vendor: of its series, or else the next newer, or else the newest. Nothing is
     * downloaded, as the caller asked for no server.
     *
     * @param wanted null for the first on PATH
     */
    ServerBinary nearest(@Nullable ServerVersion wanted, Call call) {
        Stream<ServerBinary> atHand = Stream.concat(
                        ServerBinary.all(searchPath(call), ServerBinary.NAMES),
                        installed().descendingMap().values().stream())
                .map(binary -> ask(binary, call));
        Optional<ServerBinary> found;
        if (wanted == null) {
            found = atHand.findFirst();
        } else {
            Version series = new Version(wanted.major(), wanted.minor(), 0);
            List<ServerBinary> ofVendor = atHand.filter(
                            server -> (server.vendor() == Vendor.MARIADB) == wanted.mariaDb())
                    .toList();
            found = ofVendor.stream()
                    .filter(server -> server.version().compareTo(series) >= 0)
                    .min(Comparator.comparing(server -> server.version().series()))
                    .or(() -> ofVendor.stream().max(Comparator.comparing(ServerBinary::version)));
        }
        return found.orElseThrow(() -> new RookeryException(
                ErrorCode.NOT_FOUND,
                "This needs a sandbox, and there is no server%s on PATH or among the downloads."
                        .formatted(wanted == null ? "" : " like " + wanted),
                wanted == null || wanted.mariaDb()
                        ? "Put the folder of mariadbd on PATH, or have sandbox.deploy download one."
                        : "Put the folder of MySQL's mysqld on PATH."));
    }

    Optional<Path> onPath(Call call) {
        return ServerBinary.find(searchPath(call), ServerBinary.NAMES);
    }

    ServerBinary ask(Path binary, Call call) {
        try {
            BasicFileAttributes file = Files.readAttributes(binary, BasicFileAttributes.class);
            Stamp stamp = new Stamp(binary, file.fileKey(), file.lastModifiedTime(), file.size());
            ServerBinary known = asked.get(stamp);
            if (known == null) {
                known = ServerBinary.ask(binary, call.cancellation());
                asked.put(stamp, known);
            }
            return known;
        } catch (IOException e) {
            throw RookeryException.io("run", binary, e);
        }
    }

    private boolean isKnown(Path binary, Call call) {
        return isDownloaded(binary)
                || ServerBinary.all(searchPath(call), ServerBinary.NAMES).anyMatch(server -> isSame(server, binary));
    }

    private boolean isDownloaded(Path binary) {
        return installed().values().stream()
                .flatMap(server -> ServerBinary.all(List.of(requireNonNull(server.getParent())), ServerBinary.NAMES))
                .anyMatch(server -> isSame(server, binary));
    }

    private static boolean isSame(Path server, Path binary) {
        try {
            return server.toRealPath().equals(binary.toRealPath());
        } catch (IOException e) {
            throw RookeryException.io("resolve", binary, e);
        }
    }

    /** A relative entry would be read from this process's folder, which is not the caller's. */
    private static List<Path> searchPath(Call call) {
        return Stream.of(call.searchPath().split(File.pathSeparator))
                .map(entry -> new File(entry.replace("\"", "")))
                .filter(folder -> folder.isAbsolute() && folder.isDirectory())
                .map(File::toPath)
                .toList();
    }

    private NavigableMap<Version, Path> installed() {
        NavigableMap<Version, Path> servers = new TreeMap<>();
        try {
            for (Path folder : Folders.children(root)) {
                Version.leading(folder.getFileName().toString())
                        .ifPresent(version -> ServerBinary.findIn(folder, ServerBinary.NAMES)
                                .ifPresent(binary -> servers.put(version, binary)));
            }
        } catch (IOException e) {
            throw RookeryException.io("list", root, e);
        }
        return servers;
    }

    private Path install(Release release, Call call) {
        Path target = root.resolve(release.version().toString());
        try {
            if (!Files.exists(target)) {
                Folders.publish(target, draft -> unpack(release, draft, call));
            }
        } catch (IOException e) {
            throw RookeryException.io("install a server in", target, e);
        }
        return ServerBinary.findIn(target, ServerBinary.NAMES)
                .orElseThrow(() -> new RookeryException(
                        ErrorCode.CONFLICT, target + " exists and holds no server.", "Delete that folder."));
    }

    private static Path unpack(Release release, Path draft, Call call) throws IOException {
        Path archive = draft.resolve("server.tar.gz");
        new Download(release, Download.STALL_LIMIT, call).to(archive);
        Path tree = ServerArchive.extract(archive, draft.resolve("tree"), call.cancellation());
        Path binary = ServerBinary.findIn(tree, ServerBinary.NAMES)
                .orElseThrow(() -> new RookeryException(
                        ErrorCode.IO_FAILED,
                        "The archive " + release.url() + " holds no mariadbd or mysqld.",
                        "Choose another version, or correct the server index."));
        clearQuarantine(tree, call);
        // A server that cannot run here, for want of a library say, must not be chosen by every later deploy.
        Version version = ServerBinary.ask(binary, call.cancellation()).version();
        if (!version.equals(release.version())) {
            throw new RookeryException(
                    ErrorCode.BAD_CONFIGURATION,
                    "The archive %s holds version %s, not %s.".formatted(release.url(), version, release.version()),
                    "Correct the server index.");
        }
        return tree;
    }

    private static void clearQuarantine(Path tree, Call call) {
        if (ServerIndex.thisPlatform().startsWith("darwin")) {
            try {
                Helper.run(
                        Processes.plain(List.of("/usr/bin/xattr", "-cr", tree.toString()), tree),
                        new Deadline(Duration.ofSeconds(30)),
                        call.cancellation());
            } catch (IOException | RookeryException e) {
                Logger.getLogger(Servers.class.getName()).warning("xattr failed: " + e.getMessage());
            }
        }
    }
}
