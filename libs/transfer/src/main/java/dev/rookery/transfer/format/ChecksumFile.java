package dev.rookery.transfer.format;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The content of {@code @.checksums.json}. Other loaders refuse any key that they do not know here.
 *
 * @param data by schema and table
 */
public record ChecksumFile(Config config, Map<String, Map<String, Entry>> data) {
    public static final Config CONFIG = new Config("1.0.0", "bit_xor", "sha256");

    public record Config(String version, String algorithm, String hash) {}

    /** @param partitions by partition, "" if there is none, and by chunk number */
    public record Entry(
            List<String> columns,
            @Nullable List<String> indexColumns,
            @Nullable List<String> nullColumns,
            @Nullable String extraFilter,
            Map<String, Map<String, Sum>> partitions) {
        public Entry {
            requireNonNull(columns, "columns");
            partitions = requireNonNullElse(partitions, Map.of());
        }
    }

    /** @param boundary the condition that selects the chunk */
    public record Sum(String checksum, long count, @Nullable String boundary) {}

    public ChecksumFile {
        requireNonNull(config, "config");
        requireNonNull(data, "data");
    }
}
