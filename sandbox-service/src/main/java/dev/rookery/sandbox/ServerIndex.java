package dev.rookery.sandbox;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.Version;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The server releases that can be downloaded for one platform. Reading it uses no network. */
record ServerIndex(String platform, NavigableMap<Version, Release> releases) {
    private static final String SHIPPED = "sandbox_server_versions.json";
    private static final int FORMAT = 1;

    record Release(Version version, URI url, String sha256) {}

    /** The index in the named file, or the one that ships with Rookery. */
    static ServerIndex load(@Nullable Path file, String platform) {
        try (InputStream in =
                file == null ? ServerIndex.class.getResourceAsStream(SHIPPED) : Files.newInputStream(file)) {
            return new ServerIndex(platform, releases(Json.MAPPER.readTree(in), platform));
        } catch (IOException e) {
            throw RookeryException.io("read the server index", requireNonNullElse(file, Path.of(SHIPPED)), e);
        } catch (JacksonException | IllegalArgumentException e) {
            throw new RookeryException(
                    ErrorCode.BAD_CONFIGURATION,
                    "The server index %s cannot be read: %s"
                            .formatted(
                                    file,
                                    e instanceof JacksonException json ? json.getOriginalMessage() : e.getMessage()),
                    "Correct it, or remove `sandboxIndex` from settings.json.",
                    e);
        }
    }

    static String thisPlatform() {
        String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
        String processor = System.getProperty("os.arch");
        return (system.startsWith("windows") ? "win32" : system.startsWith("mac") ? "darwin" : system) + "-"
                + switch (processor) {
                    case "amd64", "x86_64" -> "x64";
                    case "aarch64" -> "arm64";
                    default -> processor;
                };
    }

    Optional<Release> newest(VersionRequest request) {
        return releases.descendingMap().values().stream()
                .filter(release -> request.admits(release.version()))
                .findFirst();
    }

    /** Every release of a series, or the latest of each series when none is named. */
    List<Version> list(VersionRequest series) {
        if (series.isOneRelease()) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    series + " is a release, not a series.",
                    "Give a series such as 11 or 11.8.");
        }
        if (series.isAny()) {
            Map<Version, Version> latest = new TreeMap<>();
            releases.keySet().forEach(version -> latest.put(version.series(), version));
            return List.copyOf(latest.values());
        }
        List<Version> matching =
                releases.keySet().stream().filter(series::admits).toList();
        if (matching.isEmpty()) {
            throw new RookeryException(
                    ErrorCode.NOT_FOUND,
                    "The series %s has no release for %s.".formatted(series, platform),
                    "The latest of each series: " + list(VersionRequest.parse(null)) + ".");
        }
        return matching;
    }

    private static NavigableMap<Version, Release> releases(JsonNode index, String platform) {
        if (index.required("sandboxServerIndexVersion").asInt() != FORMAT) {
            throw new IllegalArgumentException("this Rookery reads sandboxServerIndexVersion " + FORMAT + " only");
        }
        NavigableMap<Version, Release> releases = new TreeMap<>();
        for (JsonNode series : index.required("serverVersions").asArray()) {
            for (JsonNode patches : series.required("patches").asArray()) {
                for (Map.Entry<String, JsonNode> patch : patches.asObject().properties()) {
                    Version version = new Version(
                            series.required("major").asInt(),
                            series.required("minor").asInt(),
                            Integer.parseInt(patch.getKey()));
                    patch.getValue()
                            .asArray()
                            .valueStream()
                            .filter(build -> build.required("os").asString().equals(platform))
                            .forEach(build -> releases.put(version, release(version, build)));
                }
            }
        }
        return releases;
    }

    private static Release release(Version version, JsonNode build) {
        String url = build.required("url").asString();
        String digest = build.required("sha256sum").asString().toLowerCase(Locale.ROOT);
        if (!url.matches("https?://.+") || !digest.matches("\\p{XDigit}{64}")) {
            throw new IllegalArgumentException(
                    version + " needs an http or https url and a sha256sum of 64 hex digits");
        }
        return new Release(version, URI.create(url), digest);
    }
}
