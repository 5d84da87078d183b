package dev.rookery.sql.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.sql.Syntax;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A script whose SOURCE includes are all found, allowed and read. The script's own file is streamed. */
public final class Script {
    /** Includes are held in memory, so that nothing runs unless all of them could be read. */
    static final int MAX_INCLUDED_BYTES = 256 << 20;

    private static final int PART_BYTES = 1 << 20;
    private static final byte[] UTF_8_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

    private interface Opener {
        InputStream open() throws IOException;
    }

    private final Path name;
    private final Opener opener;
    private final List<Include> includes = new ArrayList<>();

    private Script(Path name, Opener opener, @Nullable Path folder, IncludeResolver resolver) {
        this.name = name;
        this.opener = opener;
        List<Directive> directives;
        try (InputStream input = opener.open()) {
            directives = Directive.findAll(input);
        } catch (IOException e) {
            throw unreadable(e);
        }
        long growth = 0;
        long included = 0;
        for (Directive directive : directives) {
            try {
                Path file = resolver.resolve(absolute(directive.path(), folder));
                byte[] content = readInclude(file, directive.slice() == null ? included : 0);
                Include include = Include.of(directive, file, directive.start() + growth, content);
                included += include.text().length;
                checkIncludedSize(included);
                growth = include.end() - directive.end();
                includes.add(include);
            } catch (RookeryException e) {
                throw new RookeryException(e.failure().at(directive.place()), e);
            }
        }
    }

    /** Relative includes start at the file's folder. The caller has checked that the file itself is allowed. */
    public static Script ofFile(Path realFile, IncludeResolver resolver) {
        return new Script(
                realFile, () -> openFile(realFile), realFile.toAbsolutePath().getParent(), resolver);
    }

    /** Without {@code sourceDir}, only includes with an absolute path work. */
    public static Script ofText(String sql, @Nullable Path sourceDir, IncludeResolver resolver) {
        byte[] text = (sql.startsWith("\uFEFF") ? sql.substring(1) : sql).getBytes(UTF_8);
        return new Script(Path.of("the script"), () -> new ByteArrayInputStream(text), sourceDir, resolver);
    }

    /** The caller closes the reader. */
    public ScriptReader open(Syntax syntax) {
        return new ScriptReader(this, syntax, 1 << 18);
    }

    /** In the order of their directives. */
    public List<Include> includes() {
        return List.copyOf(includes);
    }

    /** The whole text, with each directive replaced. Text longer than {@code maxBytes} is refused. */
    public byte[] expandedText(int maxBytes) {
        try (InputStream input = expanded()) {
            byte[] text = input.readNBytes(maxBytes);
            checkSize(text.length + (input.read() < 0 ? 0L : 1L), maxBytes);
            return text;
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    public static void checkSize(long bytes, int maxBytes) {
        if (bytes > maxBytes) {
            throw new RookeryException(
                    ErrorCode.LIMIT_REACHED,
                    "The SQL, with any includes, is larger than %d MiB.".formatted(maxBytes >> 20),
                    "Make it smaller, or take it in parts. What it includes counts too.");
        }
    }

    InputStream expanded() throws IOException {
        return new ExpandedInput(opener.open(), includes);
    }

    RookeryException unreadable(IOException cause) {
        return RookeryException.io("read", name, cause);
    }

    static void checkIncludedSize(long bytes) {
        if (bytes > MAX_INCLUDED_BYTES) {
            throw new RookeryException(
                    ErrorCode.LIMIT_REACHED,
                    "The included files are larger than %d MiB.".formatted(MAX_INCLUDED_BYTES >> 20),
                    "Run the large file as a script of its own, which may have any size.");
        }
    }

    private static Path absolute(String written, @Nullable Path folder) {
        Path path;
        try {
            path = Path.of(written);
        } catch (InvalidPathException e) {
            throw new RookeryException(ErrorCode.INVALID_ARGUMENT, "This is not a path.", "Correct the directive.", e);
        }
        if (path.isAbsolute()) {
            return path;
        }
        if (folder == null) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "A relative path has no folder to start from.",
                    "Pass source_dir, or write an absolute path.");
        }
        return folder.toAbsolutePath().resolve(path);
    }

    /** {@code before}: the bytes that are known to count against the limit beside the file's. */
    private static byte[] readInclude(Path file, long before) {
        try (InputStream input = openFile(file)) {
            checkIncludedSize(Files.size(file));
            checkIncludedSize(before + input.available());
            // In parts and in place, as readAllBytes would hold the file twice.
            byte[] content = new byte[input.available()];
            for (int at = 0; at < content.length; at += PART_BYTES) {
                new DataInputStream(input).readFully(content, at, Math.min(PART_BYTES, content.length - at));
            }
            return content;
        } catch (IOException e) {
            throw RookeryException.io("read", file, e);
        }
    }

    /** Refuses a pipe or device, which could block for ever. */
    public static InputStream openRegularFile(Path file) throws IOException {
        if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT, file + " is not a regular file.", "Name a file that holds SQL.");
        }
        return Files.newInputStream(file);
    }

    /** Opens a file after its byte-order mark. */
    private static InputStream openFile(Path file) throws IOException {
        PushbackInputStream input = new PushbackInputStream(openRegularFile(file), UTF_8_MARK.length);
        try {
            byte[] head = input.readNBytes(UTF_8_MARK.length);
            String hex = HexFormat.of().formatHex(head);
            if (hex.startsWith("fffe") || hex.startsWith("feff")) {
                throw new RookeryException(ErrorCode.INVALID_ARGUMENT, file + " is UTF-16 text.", "Save it as UTF-8.");
            }
            if (!Arrays.equals(head, UTF_8_MARK)) {
                input.unread(head);
            }
            return input;
        } catch (IOException | RookeryException e) {
            input.close();
            throw e;
        }
    }
}
