package dev.rookery.bench;

import dev.rookery.bench.TransferRig.Method;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** The least that a dump in this format takes: its files, made from memory and synced, with no server to read. */
final class DumpFloor {
    private static final int WRITERS = 4;
    private static final int SYNCERS = 32;

    private final Map<Path, byte[]> files = new HashMap<>();

    private DumpFloor() {}

    private interface Step {
        void run(Path file) throws Exception;
    }

    static Method of(Path dump, Path copy) {
        DumpFloor floor = new DumpFloor();
        return new Method(
                "Floor: the same files from memory, synced", () -> floor.read(dump, copy), floor::write, () -> {});
    }

    private void read(Path dump, Path copy) throws Exception {
        inParallel(WRITERS, Files::delete);
        files.clear();
        Files.createDirectories(copy);
        try (Stream<Path> originals = Files.list(dump)) {
            for (Path original : originals.toList()) {
                files.put(copy.resolve(original.getFileName()), Files.readAllBytes(original));
            }
        }
    }

    private void write() throws Exception {
        inParallel(WRITERS, file -> Files.write(file, files.get(file)));
        inParallel(SYNCERS, file -> {
            try (FileChannel channel = FileChannel.open(file)) {
                channel.force(true);
            }
        });
    }

    private void inParallel(int count, Step step) throws Exception {
        List<Callable<Path>> steps = files.keySet().stream()
                .<Callable<Path>>map(file -> () -> {
                    step.run(file);
                    return file;
                })
                .toList();
        try (ExecutorService threads = Executors.newFixedThreadPool(count)) {
            for (Future<Path> done : threads.invokeAll(steps)) {
                done.get();
            }
        }
    }
}
