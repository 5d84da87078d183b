package dev.rookery.gateway.audit;

import dev.rookery.access.Home;
import dev.rookery.access.Settings;
import dev.rookery.access.SettingsStore;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One series of the audit log's numbered files: the home's, or a tenant's, so that none can push another's lines out.
 * Several gateways share them without a lock: a line is one write in append mode,
 * no file is ever renamed, and whoever finds the newest one full goes on to the next number. Thread-safe.
 */
final class AuditFiles {
    static final String FOLDER = "audit";

    private static final Logger LOG = Logger.getLogger(AuditFiles.class.getName());
    private static final Pattern NAME = Pattern.compile("((?:[0-9a-f-]{36}-)?)(\\d{6,18})\\.jsonl");
    private static final long LOOK_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long IDLE_NANOS = TimeUnit.MINUTES.toNanos(1);
    private static final int LOOKS_PER_FILE = 16;
    private static final int MOST_UNWRITTEN = 256;

    private final Home home;
    private final SettingsStore settings;
    private final String prefix;
    private final Deque<byte[]> unwritten = new ArrayDeque<>();
    private Settings.Audit terms = Settings.Audit.DEFAULT;
    private @Nullable Open open;
    private long lastLook = System.nanoTime() - IDLE_NANOS;
    private long bytesSinceLook;
    private boolean failing;
    private boolean full;
    private boolean midLine;

    // A stream, because a channel would close when a thread that writes is interrupted.
    private record Open(Path path, @Nullable Object identity, OutputStream stream) {}

    AuditFiles(Home home, SettingsStore settings, @Nullable UUID tenant) {
        prefix = tenant == null ? "" : tenant + "-";
        this.home = home;
        this.settings = settings;
    }

    /** Each series by its prefix, and its files by number, which is from oldest to newest. */
    static Map<String, NavigableMap<Long, Path>> in(Path folder) throws IOException {
        Map<String, NavigableMap<Long, Path>> files = new TreeMap<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
            for (Path entry : entries) {
                Matcher name = NAME.matcher(entry.getFileName().toString());
                if (name.matches()) {
                    files.computeIfAbsent(name.group(1), series -> new TreeMap<>())
                            .put(Long.valueOf(name.group(2)), entry);
                }
            }
        }
        return files;
    }

    /** Comes before a call, and returns whether to log it. Refuses one that must be logged while that fails. */
    synchronized boolean prepare(long now) {
        if (failing || full || now - lastLook >= LOOK_NANOS || bytesSinceLook > terms.fileBytes() / LOOKS_PER_FILE) {
            lastLook = now;
            bytesSinceLook = 0;
            terms = currentTerms();
            if (terms.enabled()) {
                write(true);
            }
        }
        if (failing && terms.enabled() && (!prefix.isEmpty() || terms.required())) {
            throw new RookeryException(
                    ErrorCode.IO_FAILED,
                    "The audit log cannot be written, so the call was not run.",
                    "Ask the administrator; the server's log has the cause.");
        }
        if (full && terms.enabled()) {
            throw new RookeryException(
                    ErrorCode.LIMIT_REACHED,
                    "Your calls of the last %d days fill your share of the audit log, so this one was not run."
                            .formatted(terms.tenantDays()),
                    "Try again later, or ask the administrator to raise audit.files.");
        }
        return terms.enabled();
    }

    /** Never throws: the call has run, and its caller must learn how it ended. */
    synchronized void append(byte[] line) {
        if (unwritten.size() < MOST_UNWRITTEN) {
            unwritten.add(line);
        }
        write(false);
    }

    /** Gives up the open file, if no call has come for a while. */
    synchronized void restIfIdle(long now) {
        try {
            if (now - lastLook > IDLE_NANOS) {
                close();
            }
        } catch (IOException e) {
            LOG.warning("A file of the audit log cannot be closed: " + e);
        }
    }

    private void close() throws IOException {
        Open earlier = open;
        open = null;
        if (earlier != null) {
            earlier.stream().close();
        }
    }

    private Settings.Audit currentTerms() {
        try {
            return settings.get().audit();
        } catch (RookeryException damaged) {
            return terms;
        }
    }

    private void write(boolean look) {
        try {
            Open file = open == null || (look && (full || !hasRoom(open))) ? openNewest() : open;
            if (midLine) {
                file.stream().write('\n');
            }
            for (byte[] line = unwritten.peek(); line != null; line = unwritten.peek()) {
                midLine = true;
                file.stream().write(line);
                bytesSinceLook += unwritten.remove().length;
            }
            midLine = false;
            if (failing) {
                LOG.info("The audit log is written again.");
            }
            failing = false;
        } catch (IOException e) {
            if (!failing) {
                LOG.warning("The audit log in %s cannot be written: %s".formatted(home.file(FOLDER), e));
            }
            failing = true;
        }
    }

    /** False also for a file that was moved away or deleted. */
    private boolean hasRoom(Open file) throws IOException {
        try {
            BasicFileAttributes found = Files.readAttributes(file.path(), BasicFileAttributes.class);
            return found.size() < terms.fileBytes() && Objects.equals(found.fileKey(), file.identity());
        } catch (NoSuchFileException gone) {
            return false;
        }
    }

    private Open openNewest() throws IOException {
        close();
        Path folder = home.subfolder(FOLDER);
        NavigableMap<Long, Path> files = in(folder).getOrDefault(prefix, new TreeMap<>());
        long number = files.isEmpty()
                ? 1
                : files.lastKey() + (files.lastEntry().getValue().toFile().length() < terms.fileBytes() ? 0 : 1);
        String digits = Long.toString(number);
        Path path = folder.resolve(prefix + "0".repeat(Math.max(0, 6 - digits.length())) + digits + ".jsonl");
        Home.touch(path);
        OutputStream stream = new FileOutputStream(path.toFile(), true);
        Open opened = new Open(
                path, Files.readAttributes(path, BasicFileAttributes.class).fileKey(), stream);
        open = opened;
        files.put(number, path);
        while (files.size() > terms.files() && mayGo(files.firstEntry().getValue())) {
            Files.deleteIfExists(files.pollFirstEntry().getValue());
        }
        full = files.size() > terms.files();
        return opened;
    }

    /** Else a tenant could hide a call behind a flood of others. */
    private boolean mayGo(Path file) {
        return prefix.isEmpty()
                || terms.tenantDays() == 0
                || System.currentTimeMillis() - file.toFile().lastModified()
                        > TimeUnit.DAYS.toMillis(terms.tenantDays());
    }
}
