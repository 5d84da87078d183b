package dev.rookery.bench;

import dev.rookery.testing.TestingRookery;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** What a JVM on Linux holds: its live objects, after a full collection, its threads and its open files. */
record Footprint(long heapBytes, long threads, long files) {
    static Footprint of(Process jvm) {
        String pid = Long.toString(jvm.pid());
        String histogram = TestingRookery.finish(
                        new ProcessBuilder(
                                Path.of(System.getProperty("java.home"), "bin", "jcmd")
                                        .toString(),
                                pid,
                                "GC.class_histogram"),
                        "")
                .out()
                .strip();
        return new Footprint(
                Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1)),
                count(Path.of("/proc", pid, "task")),
                count(Path.of("/proc", pid, "fd")));
    }

    Footprint plus(Footprint other) {
        return new Footprint(heapBytes + other.heapBytes, threads + other.threads, files + other.files);
    }

    @Override
    public String toString() {
        return "%.1f MB, %d, %d".formatted(heapBytes / 1e6, threads, files);
    }

    private static long count(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.count();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
