package dev.rookery.worker;

import dev.rookery.access.Home;
import dev.rookery.contracts.RookeryException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A folder in the home for each unfinished task, in which its attempts keep their checkpoints. */
final class StateFolders {
    private final Path root;

    StateFolders(Home home) {
        root = home.file("tasks");
    }

    Path of(String id) {
        return root.resolve(id);
    }

    void create(String id) {
        try {
            Files.createDirectories(root.resolve(id));
        } catch (IOException e) {
            throw RookeryException.io("create", root.resolve(id), e);
        }
    }

    List<String> ids() {
        return list(root).stream()
                .filter(Files::isDirectory)
                .map(folder -> folder.getFileName().toString())
                .toList();
    }

    void remove(String id) {
        Path folder = root.resolve(id);
        try {
            for (Path file : list(folder)) {
                Files.deleteIfExists(file);
            }
            Files.deleteIfExists(folder);
        } catch (IOException e) {
            throw RookeryException.io("remove", folder, e);
        }
    }

    private static List<Path> list(Path folder) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        } catch (NoSuchFileException absent) {
            return List.of();
        } catch (IOException e) {
            throw RookeryException.io("list", folder, e);
        }
    }
}
