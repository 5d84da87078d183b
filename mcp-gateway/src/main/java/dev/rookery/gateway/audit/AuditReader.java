package dev.rookery.gateway.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.Home;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.ObjectReader;

/** Reads the audit log while gateways write and rotate it. */
public final class AuditReader {
    private static final ObjectReader ENTRIES = Json.MAPPER.readerFor(AuditEntry.class);

    private final Path folder;
    private long unreadable;

    /** An entry, and its line as it is stored. */
    public record Found(AuditEntry entry, String json) {}

    public AuditReader(Home home) {
        folder = home.file(AuditFiles.FOLDER);
    }

    /** Passes on the newest {@code limit} entries that are wanted, or all with 0, oldest first. */
    public void read(Predicate<AuditEntry> wanted, int limit, Consumer<Found> sink) {
        if (limit == 0) {
            files().forEach(file -> read(file, wanted, sink));
            return;
        }
        Deque<Found> newest = new ArrayDeque<>();
        for (Path file : files().reversed()) {
            int room = limit - newest.size();
            if (room == 0) {
                break;
            }
            Deque<Found> last = new ArrayDeque<>();
            read(file, wanted, found -> {
                if (last.size() == room) {
                    last.removeFirst();
                }
                last.add(found);
            });
            last.reversed().forEach(newest::addFirst);
        }
        newest.forEach(sink);
    }

    /** The lines skipped so far, such as one that a full disk cut short. */
    public long unreadable() {
        return unreadable;
    }

    private List<Path> files() {
        try {
            return List.copyOf(AuditFiles.in(folder).values());
        } catch (NoSuchFileException nothingLogged) {
            return List.of();
        } catch (IOException e) {
            throw RookeryException.io("list", folder, e);
        }
    }

    private void read(Path file, Predicate<AuditEntry> wanted, Consumer<Found> sink) {
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                accept(line, wanted, sink);
            }
        } catch (NoSuchFileException rotatedAway) {
            return;
        } catch (IOException e) {
            throw RookeryException.io("read", file, e);
        }
    }

    private void accept(String line, Predicate<AuditEntry> wanted, Consumer<Found> sink) {
        AuditEntry entry;
        try {
            entry = ENTRIES.readValue(line);
        } catch (JacksonException damaged) {
            unreadable += line.isBlank() ? 0 : 1;
            return;
        }
        if (entry != null && wanted.test(entry)) {
            sink.accept(new Found(entry, line));
        }
    }
}
