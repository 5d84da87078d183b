package dev.rookery.schema.project;

import dev.rookery.access.Disk;
import dev.rookery.contracts.RookeryException;
import dev.rookery.schema.script.SectionedScript;
import dev.rookery.sql.document.SourceText;
import dev.rookery.sql.script.IncludeResolver;
import dev.rookery.sql.script.Script;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** Reads and writes the files of projects. Each passes the guard, as any of them may be a link. */
public final class ProjectFiles {
    static final int MAX_BYTES = 64 << 20;

    private final IncludeResolver guard;

    public ProjectFiles(IncludeResolver guard) {
        this.guard = guard;
    }

    /** The real path, if it is allowed. */
    public Path allowed(Path path) {
        return guard.resolve(path);
    }

    public boolean exists(Path path) {
        return Files.exists(allowed(path));
    }

    /** As the file has it. */
    public SectionedScript script(Path file) {
        return new SectionedScript(text(file), file.toString());
    }

    /** With its includes in place. */
    public SectionedScript expandedScript(Path file) {
        String text = text(file);
        SectionedScript plain = new SectionedScript(text, file.toString());
        if (!text.contains("SOURCE")) {
            return plain;
        }
        try {
            Script script = Script.ofText(text, allowed(file).getParent(), guard);
            if (script.includes().isEmpty()) {
                return plain;
            }
            script.includes()
                    .forEach(include ->
                            SourceText.read(new ByteArrayInputStream(include.text()), include.file(), MAX_BYTES));
            return new SectionedScript(
                    SourceText.read(new ByteArrayInputStream(script.expandedText(MAX_BYTES)), file, MAX_BYTES),
                    file + " (with its includes in place)");
        } catch (RookeryException e) {
            throw new RookeryException(e.failure().at(file.toString()), e);
        }
    }

    String text(Path file) {
        return SourceText.read(allowed(file), MAX_BYTES);
    }

    /** A missing folder is an empty one. */
    List<String> names(Path folder) {
        Path real = allowed(folder);
        if (!Files.isDirectory(real)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(real)) {
            return entries.map(entry -> String.valueOf(entry.getFileName()))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw RookeryException.io("list", folder, e);
        }
    }

    /** Replaces each file in one step, in the map's order, and none before all are on the disk. */
    public void write(Map<Path, String> texts) {
        Map<Path, String> real = new LinkedHashMap<>();
        texts.forEach((file, text) -> {
            Script.checkSize(text.length(), MAX_BYTES);
            real.put(allowed(file), text);
        });
        Map<Path, Path> drafts = new LinkedHashMap<>();
        Path current = Path.of("");
        try {
            for (Map.Entry<Path, String> entry : real.entrySet()) {
                current = entry.getKey();
                Path draft = current.resolveSibling("." + UUID.randomUUID() + ".tmp");
                drafts.put(current, draft);
                writeDraft(current, draft, entry.getValue());
            }
            for (Map.Entry<Path, Path> entry : drafts.entrySet()) {
                current = entry.getKey();
                Files.move(entry.getValue(), current, StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException e) {
            drafts.values().forEach(Disk::delete);
            throw RookeryException.io("write", current, e);
        }
    }

    private static void writeDraft(Path target, Path draft, String text) throws IOException {
        Files.createDirectories(draft.getParent());
        if (Files.exists(target)) {
            if (!Files.isWritable(target)) {
                throw new AccessDeniedException(target.toString());
            }
            // For its permissions.
            Files.copy(target, draft, StandardCopyOption.COPY_ATTRIBUTES);
        }
        try (FileChannel channel = FileChannel.open(Files.writeString(draft, text), StandardOpenOption.WRITE)) {
            channel.force(true);
        }
    }
}
