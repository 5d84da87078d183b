package dev.rookery.access.imports;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.UserPaths;
import dev.rookery.access.profile.AllowList;
import dev.rookery.access.profile.TeamFile;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** The programs whose saved connections can be read. No secret is ever taken from them. */
public enum ImportSource {
    DBEAVER(
            DBeaverFile::read,
            "~/.local/share/DBeaverData/workspace6/General/.dbeaver/data-sources.json",
            "~/Library/DBeaverData/workspace6/General/.dbeaver/data-sources.json",
            "%APPDATA%/DBeaverData/workspace6/General/.dbeaver/data-sources.json"),
    SEQUEL_ACE(
            SequelAceFile::read,
            "~/Library/Containers/com.sequel-ace.sequel-ace/Data/Library/Application Support/Sequel Ace/Data/Favorites.plist"),
    WORKBENCH(
            WorkbenchFile::read,
            "~/.mysql/workbench/connections.xml",
            "~/Library/Application Support/MySQL/Workbench/connections.xml",
            "%APPDATA%/MySQL/Workbench/connections.xml"),
    YAML(TeamFile::read, "~/.config/mysh/connections.yaml");

    private static final int MOST_BYTES = 16 * 1024 * 1024;

    @SuppressWarnings("ImmutableEnumChecker") // A reference to a static method.
    private final Function<byte[], AllowList> reader;

    private final String places;

    ImportSource(Function<byte[], AllowList> reader, String... places) {
        this.reader = reader;
        this.places = String.join("\n", places);
    }

    public static ImportSource named(String typed) {
        return Stream.of(values())
                .filter(source -> source.toString().replace("-", "").equalsIgnoreCase(typed.replaceAll("[-_ ]", "")))
                .findFirst()
                .orElseThrow(() -> new RookeryException(
                        ErrorCode.INVALID_ARGUMENT,
                        "That is not a source to import from.",
                        "Name one of " + List.of(values()) + ", and a file with --file."));
    }

    /** Where the program keeps its file on this machine. */
    public Path usualFile() {
        String appData = requireNonNullElse(System.getenv("APPDATA"), "~/AppData/Roaming");
        List<Path> candidates = places.lines()
                .map(place -> UserPaths.absolute(place.replace("%APPDATA%", appData)))
                .toList();
        return candidates.stream()
                .filter(Files::exists)
                .findFirst()
                .orElseThrow(() -> new RookeryException(
                        ErrorCode.NOT_FOUND, "There is no file at " + candidates + ".", "Name it with --file."));
    }

    /** The profiles that the file's entries would become, and why any cannot. */
    public AllowList read(Path file) {
        try (InputStream content = Files.newInputStream(file)) {
            byte[] bytes = content.readNBytes(MOST_BYTES + 1);
            if (bytes.length > MOST_BYTES) {
                throw unreadable(file, "it is larger than " + (MOST_BYTES >> 20) + " MiB");
            }
            return reader.apply(bytes);
        } catch (IOException e) {
            throw RookeryException.io("read", file, e);
        } catch (IllegalArgumentException e) {
            throw unreadable(file, String.valueOf(e.getMessage()));
        } catch (StackOverflowError e) {
            throw unreadable(file, "it is nested too deeply");
        }
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private RookeryException unreadable(Path file, String reason) {
        return new RookeryException(
                ErrorCode.INVALID_ARGUMENT,
                "%s cannot be read as a %s file: %s".formatted(file, this, reason),
                "Correct it, or name the right file or source. Nothing was imported.");
    }
}
