package dev.rookery.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rookery.contracts.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServerIndexTest {
    @ParameterizedTest
    @ValueSource(strings = {"linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64", "win32-x64", "win32-arm64"})
    void theShippedIndexHasEachPlatform(String platform) {
        ServerIndex index = ServerIndex.load(null, platform);

        assertThat(list(index, null)).isEqualTo("[11.8.10, 12.3.4, 13.1.1]");
        assertThat(index.releases().values())
                .allMatch(release -> release.url().getScheme().equals("https"));
    }

    @Test
    void versionsAreOrderedAsNumbersForThisPlatformOnly(@TempDir Path folder) throws IOException {
        String here = build("here");
        String text = """
                \uFEFF{"sandboxServerIndexVersion": 1, "serverVersions": [\r
                  {"major": 11, "minor": 10, "patches": [{"1": %1$s}]},
                  {"major": 11, "minor": 8, "patches": [{"10": %1$s}, {"9": %1$s}, {"11": %2$s}]}]}
                """.formatted(here, build("elsewhere"));
        Path file = Files.writeString(folder.resolve("index.json"), text);
        ServerIndex index = ServerIndex.load(file, "here");

        assertThat(list(index, null)).isEqualTo("[11.8.10, 11.10.1]");
        assertThat(list(index, "11")).isEqualTo("[11.8.9, 11.8.10, 11.10.1]");
        assertThat(list(index, "11.8")).isEqualTo("[11.8.9, 11.8.10]");
        assertThat(index.newest(VersionRequest.parse("V11.8")).orElseThrow().version())
                .hasToString("11.8.10");
        assertThatThrownBy(() -> list(index, "11.8.9")).hasMessageContaining("not a series");
        assertThatThrownBy(() -> list(index, "11.1")).hasMessageContaining("11.10.1");
        assertThatThrownBy(() -> list(index, "latest")).hasMessageContaining("not a version");
        for (String damaged :
                List.of(text.replace("Version\": 1", "Version\": 2"), text.replace("http:", "file:"), "[]", "{", "")) {
            Files.writeString(file, damaged);
            assertThatThrownBy(() -> ServerIndex.load(file, "here")).hasMessageContaining(file + " cannot be read");
        }
    }

    @Property(seed = "7", tries = 200)
    void aVersionFitsEachOfItsBeginningsAndNoOtherSeries(
            @ForAll @IntRange(max = 999) int major,
            @ForAll @IntRange(max = 999) int minor,
            @ForAll @IntRange(max = 999) int patch) {
        Version version = new Version(major, minor, patch);

        assertThat(Version.leading(version + "-MariaDB-0+deb12u1")).contains(version);
        assertThat(List.of("" + major, major + "." + minor, "v" + version))
                .allMatch(text -> VersionRequest.parse(text).admits(version));
        assertThat(VersionRequest.parse(major + "." + (minor * 10 + 1)).admits(version))
                .isFalse();
    }

    private static String build(String platform) {
        return "[{\"os\": \"%s\", \"url\": \"http://127.0.0.1/a\", \"sha256sum\": \"%s\"}]"
                .formatted(platform, "a".repeat(64));
    }

    private static String list(ServerIndex index, String series) {
        return index.list(VersionRequest.parse(series)).toString();
    }
}
