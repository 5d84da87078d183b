package dev.rookery.transfer.format;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The content of {@code @.json}. Several values have an older twin, which older loaders read. */
public record Manifest(
        @Nullable String dumper,
        String version,
        @Nullable String origin,
        @Nullable JsonNode options,
        List<String> schemas,
        Map<String, String> basenames,
        @Nullable List<String> users,
        String defaultCharacterSet,
        Boolean tzUtc,
        long bytesPerChunk,
        @Nullable String user,
        @Nullable String server,
        String serverVersion,
        @Nullable Origin source,
        @Nullable String binlogFile,
        long binlogPosition,
        @Nullable String gtidExecuted,
        boolean gtidExecutedInconsistent,
        boolean consistent,
        boolean partialRevokes,
        List<String> compatibilityOptions,
        List<Capability> capabilities,
        boolean checksum,
        @Nullable String targetVersion,
        @Nullable String begin) {
    public static final String VERSION = "2.0.1";

    public record Origin(
            @Nullable String vendor,
            @Nullable LogPosition binlog,
            @Nullable Topology topology,
            @JsonSetter(contentNulls = Nulls.SKIP) Map<String, String> sysvars) {
        public Origin {
            sysvars = requireNonNullElse(sysvars, Map.of());
        }
    }

    public record Topology(@Nullable String canonicalAddress) {}

    /** @param file empty without a binary log */
    public record LogPosition(String file, long position, String gtidExecuted) {
        public LogPosition {
            file = requireNonNullElse(file, "");
            gtidExecuted = requireNonNullElse(gtidExecuted, "");
        }

        public String describe() {
            return (file.isEmpty() ? "no binary log position" : "binary log %s, position %d".formatted(file, position))
                    + (gtidExecuted.isEmpty() ? "" : ", GTIDs " + gtidExecuted);
        }
    }

    public record Capability(String id, String description, String versionRequired) {
        public static final Capability PARTITIONS =
                new Capability("partition_awareness", "Each partition of a table has its own data files.", "8.0.27");

        public Capability {
            requireNonNull(id, "the id of a capability");
        }
    }

    public Manifest {
        requireNonNull(version, "version");
        requireNonNull(schemas, "schemas");
        requireNonNull(basenames, "basenames");
        requireNonNull(serverVersion, "serverVersion");
        defaultCharacterSet = requireNonNullElse(defaultCharacterSet, "utf8mb4");
        tzUtc = requireNonNullElse(tzUtc, true);
        compatibilityOptions = requireNonNullElse(compatibilityOptions, List.of());
        capabilities = requireNonNullElse(capabilities, List.of());
    }

    public LogPosition logPosition() {
        return source != null && source.binlog() != null
                ? source.binlog()
                : new LogPosition(
                        requireNonNullElse(binlogFile, ""), binlogPosition, requireNonNullElse(gtidExecuted, ""));
    }

    public @Nullable String variable(String name) {
        return source == null ? null : source.sysvars().get(name);
    }
}
