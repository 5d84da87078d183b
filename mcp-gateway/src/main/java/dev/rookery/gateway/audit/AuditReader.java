package dev.rookery.gateway.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.Home;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Predicate;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.ObjectReader;

/** Reads the audit log while gateways write and rotate it. */
public final class AuditReader {
    private static final ObjectReader ENTRIES = Json.MAPPER.readerFor(AuditEntry.class);

    private static final Comparator<Found> BY_TIME =
            Comparator.comparing(found -> found.entry().time());

    private final Path folder;
    private long unreadable;

    /** An entry, and its line as it is stored. */
    public record Found(AuditEntry entry, String json) {}

    public AuditReader(Home home) {
        folder = home.file(AuditFiles.FOLDER);
    }

    /** Passes on the newest {@code limit} entries that are wanted, or all with 0, oldest first. */
    public void read(Predicate<AuditEntry> wanted, int limit, Consumer<Found> sink) {
        List<List<Path>> series = series();
        if (limit == 0) {
            merge(series, wanted, sink);
            return;
        }
        List<Found> newest = new ArrayList<>();
        for (List<Path> files : series) {
            newest.addAll(newest(files, wanted, limit));
            newest.sort(BY_TIME);
            newest.subList(0, Math.max(0, newest.size() - limit)).clear();
        }
        newest.forEach(sink);
    }

    /** The lines skipped so far, such as one that a full disk cut short. */
    public long unreadable() {
        return unreadable;
    }

    private List<List<Path>> series() {
        try {
            return AuditFiles.in(folder).values().stream()
                    .map(files -> List.copyOf(files.values()))
                    .toList();
        } catch (NoSuchFileException nothingLogged) {
            return List.of();
        } catch (IOException e) {
            throw RookeryException.io("list", folder, e);
        }
    }

    private Deque<Found> newest(List<Path> files, Predicate<AuditEntry> wanted, int limit) {
        Deque<Found> newest = new ArrayDeque<>();
        for (Path file : files.reversed()) {
            int room = limit - newest.size();
            if (room == 0) {
                break;
            }
            Deque<Found> last = new ArrayDeque<>();
            merge(List.of(List.of(file)), wanted, found -> {
                if (last.size() == room) {
                    last.removeFirst();
                }
                last.add(found);
            });
            last.reversed().forEach(newest::addFirst);
        }
        return newest;
    }

    private void merge(List<List<Path>> series, Predicate<AuditEntry> wanted, Consumer<Found> sink) {
        record Head(Found found, Cursor rest) {}
        List<Cursor> cursors = series.stream()
                .map(files -> new Cursor(files.iterator(), wanted))
                .toList();
        Queue<Head> heads = new PriorityQueue<>(Comparator.comparing(Head::found, BY_TIME));
        Consumer<Cursor> advance = cursor -> cursor.next().ifPresent(found -> heads.add(new Head(found, cursor)));
        try {
            cursors.forEach(advance);
            for (Head head = heads.poll(); head != null; head = heads.poll()) {
                sink.accept(head.found());
                advance.accept(head.rest());
            }
        } finally {
            cursors.forEach(Cursor::close);
        }
    }

    /** Goes through the wanted entries of one series. */
    private final class Cursor {
        private final Iterator<Path> files;
        private final Predicate<AuditEntry> wanted;
        private Path file = folder;
        private BufferedReader lines = new BufferedReader(Reader.nullReader());

        Cursor(Iterator<Path> files, Predicate<AuditEntry> wanted) {
            this.files = files;
            this.wanted = wanted;
        }

        Optional<Found> next() {
            try {
                do {
                    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                        Optional<Found> found = parse(line).filter(any -> wanted.test(any.entry()));
                        if (found.isPresent()) {
                            return found;
                        }
                    }
                } while (openNext());
                return Optional.empty();
            } catch (IOException e) {
                throw RookeryException.io("read", file, e);
            }
        }

        void close() {
            try {
                lines.close();
            } catch (IOException e) {
                throw RookeryException.io("close", file, e);
            }
        }

        private boolean openNext() throws IOException {
            lines.close();
            if (!files.hasNext()) {
                return false;
            }
            file = files.next();
            try {
                lines = new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8));
                return true;
            } catch (NoSuchFileException rotatedAway) {
                return openNext();
            }
        }
    }

    private Optional<Found> parse(String line) {
        try {
            return Optional.<AuditEntry>ofNullable(ENTRIES.readValue(line)).map(entry -> new Found(entry, line));
        } catch (JacksonException damaged) {
            unreadable += line.isBlank() ? 0 : 1;
            return Optional.empty();
        }
    }
}
