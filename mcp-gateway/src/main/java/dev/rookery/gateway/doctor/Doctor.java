package dev.rookery.gateway.doctor;

import dev.rookery.access.Home;
import dev.rookery.access.SettingsStore;
import dev.rookery.access.UserPaths;
import dev.rookery.client.LocalHost;
import dev.rookery.contracts.RookeryException;
import dev.rookery.processes.Processes;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Checks an installation from the JVM outwards. It changes no setting, but logs in and starts the service host. */
public final class Doctor {
    private static final int FASTEST_JAVA = 25;
    private static final long LOW_DISK_BYTES = 1L << 30;

    private final Home home;

    public Doctor(Home home) {
        this.home = home;
    }

    /** Reports each finding as soon as it is made. */
    public void examine(Consumer<Finding> report) {
        report.accept(java());
        Finding folder = folder();
        report.accept(folder);
        if (folder.verdict() == Finding.Verdict.FAILED) {
            return;
        }
        guarded("Settings", this::settings).forEach(report);
        guarded("Connections", () -> new ConnectionChecks(home).run()).forEach(report);
        guarded("Services", () -> new ServiceChecks(home).run()).forEach(report);
    }

    private static List<Finding> guarded(String subject, Supplier<List<Finding>> checks) {
        try {
            return checks.get();
        } catch (RookeryException e) {
            return List.of(Finding.failed(subject, e));
        }
    }

    private static Finding java() {
        String found = Runtime.version() + " in " + System.getProperty("java.home");
        String build = System.getProperty(LocalHost.BUILD);
        if (Runtime.version().feature() < FASTEST_JAVA) {
            return Finding.note("Java", found, "Java 25 starts Rookery faster. Install it, and point JAVA_HOME at it.");
        }
        if (build != null && !Processes.WINDOWS && !Files.exists(Path.of(build, "gateway.cache"))) {
            return Finding.note(
                    "Java",
                    found + ", without a start-up cache",
                    "For faster starts, run `rookery --prepare` as the user who installed Rookery.");
        }
        return Finding.ok("Java", found);
    }

    private Finding folder() {
        Path folder = home.folder();
        Path existing = folder;
        while (!Files.exists(existing) && existing.getParent() != null) {
            existing = existing.getParent();
        }
        if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
            return Finding.failed(
                    "Home",
                    existing + " is not a folder that you can write",
                    "Make it one, or point " + Home.VARIABLE + " at another.");
        }
        try {
            if (existing.equals(folder) && isOpenToOthers(folder)) {
                return Finding.note("Home", folder + " is open to other users", "Run `chmod 700 " + folder + "`.");
            }
            long free = Files.getFileStore(existing).getUsableSpace();
            return free < LOW_DISK_BYTES
                    ? Finding.note(
                            "Home",
                            "%s has %d MB free".formatted(folder, free >> 20),
                            "Free some space: sandboxes and tasks are kept there.")
                    : Finding.ok("Home", folder.toString());
        } catch (IOException e) {
            return Finding.failed("Home", RookeryException.io("read", folder, e));
        }
    }

    private static boolean isOpenToOthers(Path folder) throws IOException {
        return FileSystems.getDefault().supportedFileAttributeViews().contains("posix")
                && !PosixFilePermissions.toString(Files.getPosixFilePermissions(folder))
                        .endsWith("------");
    }

    private List<Finding> settings() {
        List<String> allowed = new SettingsStore(home).get().allowedPaths();
        if (allowed.isEmpty()) {
            return List.of(Finding.note(
                    "Allowed paths",
                    "none, so no tool can read or write a file",
                    "For scripts and dumps, run `rookery setup --addPaths=<folder>`."));
        }
        return allowed.stream().map(Doctor::allowedPath).toList();
    }

    private static Finding allowedPath(String entry) {
        Path folder = UserPaths.absolute(entry);
        return Files.isDirectory(folder) && Files.isReadable(folder)
                ? Finding.ok("Allowed path", entry)
                : Finding.failed(
                        "Allowed path",
                        entry + " is not a folder that you can read",
                        "Create it, or run `rookery setup --deletePaths=" + entry + "`.");
    }
}
