package dev.rookery.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rookery.contracts.Cancellation;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.archivers.zip.ZipEncodingHelper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServerArchiveTest {
    @TempDir
    Path folder;

    @Test
    void theTopFolderGoesAndInnerLinksAndExecuteBitsStay() throws IOException {
        Path tree = extract("./top/bin/server, top/bin/alias -> server, top/lib -> bin, top/hard = top/bin/server");

        assertThat(tree.resolve("lib/alias")).isSymbolicLink().hasContent("x");
        assertThat(tree.resolve("hard")).hasContent("x");
        assertThat((int) Files.getAttribute(tree.resolve("bin/server"), "unix:mode") & 07777)
                .isEqualTo(0755);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "../escaped",
                "top/../../escaped",
                "FOLDER/escaped",
                "top/a, top/link -> FOLDER",
                "top/a, top/link -> ..",
                "top/a, top/link -> ../top/a",
                "top/a, top/hard = ../archive.tar.gz",
                "top/a, top/here -> ., top/link -> here/..",
                "top/link -> ../.., top/link/escaped",
            })
    void nothingMayLeaveTheTree(String entries) {
        assertThatThrownBy(() -> extract(entries.replace("FOLDER", folder.toString())))
                .hasMessageContaining("archive's tree");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("archive.tar.gz", "out");
    }

    @Test
    void anEntryThatIsTooLargeIsRefusedByItsHeader() throws IOException {
        TarArchiveEntry entry = new TarArchiveEntry("top/huge");
        entry.setSize((16L << 30) + 1);
        byte[] header = new byte[TarConstants.DEFAULT_RCDSIZE];
        entry.writeEntryHeader(header, ZipEncodingHelper.getZipEncoding(UTF_8), true);
        Path archive = folder.resolve("archive.tar.gz");
        try (OutputStream gzip = new GZIPOutputStream(Files.newOutputStream(archive))) {
            gzip.write(header);
        }

        assertThatThrownBy(() -> ServerArchive.extract(archive, folder.resolve("out"), new Cancellation()))
                .hasMessageContainingAll("top/huge", "16 GiB");
        assertThat(folder.resolve("out")).isEmptyDirectory();
    }

    @Test
    @EnabledIfSystemProperty(named = "rookery.large", matches = "true")
    void theEntriesAreCounted() {
        assertThatThrownBy(() -> extract("top/link -> a, ".repeat(200_000) + "top/more"))
                .hasMessageContainingAll("top/more", "200,000 entries");
    }

    /** Entries are files, {@code link -> target} or {@code hard link = target}. Files have the setuid bit. */
    private Path extract(String entries) throws IOException {
        Path archive = folder.resolve("archive.tar.gz");
        try (TarArchiveOutputStream tar =
                new TarArchiveOutputStream(new GZIPOutputStream(Files.newOutputStream(archive)))) {
            for (String text : entries.split(", ")) {
                String[] parts = text.split(" ");
                byte type = parts.length == 1
                        ? TarConstants.LF_NORMAL
                        : parts[1].equals("=") ? TarConstants.LF_LINK : TarConstants.LF_SYMLINK;
                TarArchiveEntry entry = new TarArchiveEntry(parts[0], type, true);
                byte[] content = parts.length == 1 ? new byte[] {'x'} : new byte[0];
                entry.setLinkName(parts.length == 1 ? "" : parts[2]);
                entry.setMode(06777);
                entry.setSize(content.length);
                tar.putArchiveEntry(entry);
                tar.write(content);
                tar.closeArchiveEntry();
            }
        }
        return ServerArchive.extract(archive, folder.resolve("out"), new Cancellation());
    }
}
