package dev.rookery.transfer.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gives each schema, table and partition of one dump the stem of its file names. */
public final class FileNames {
    public static final String MANIFEST = "@.json";
    public static final String DONE = "@.done.json";
    public static final String USERS = "@.users.sql";
    public static final String CHECKSUMS = "@.checksums.json";
    public static final String PROLOGUE = "@.sql";
    public static final String EPILOGUE = "@.post.sql";
    public static final String INDEX_SUFFIX = ".idx";
    public static final String TRIGGERS_SUFFIX = ".triggers.sql";
    public static final String STAND_IN_SUFFIX = ".pre.sql";

    /** The chunk number of a table that is in one file. */
    public static final int UNCHUNKED = -1;

    private static final int MOST_BYTES = 200;

    private final Set<String> taken = new HashSet<>();

    public static String dataFile(String basename, int chunk, boolean last, String extension) {
        return basename + (chunk == UNCHUNKED ? "" : (last ? "@@" : "@") + chunk) + "." + extension;
    }

    /** A stem for a schema, a schema and a table, or those and a partition. */
    public String basename(String... names) {
        String whole = Stream.of(names).map(FileNames::encode).collect(Collectors.joining("@"));
        String stem = whole;
        while (stem.getBytes(UTF_8).length > MOST_BYTES) {
            stem = stem.substring(0, stem.offsetByCodePoints(stem.length(), -1));
        }
        // Else the files of `t.pre`, or of partition `0`, could be taken for those of the table.
        boolean numberedPartition = names.length == 3 && names[2].chars().allMatch(Character::isDigit);
        boolean misleading =
                numberedPartition || Stream.of(".pre", ".triggers").anyMatch(stem.toLowerCase(Locale.ROOT)::endsWith);
        String candidate = stem.equals(whole) && !misleading ? stem : null;
        for (int counter = 0; candidate == null || !taken.add(candidate.toLowerCase(Locale.ROOT)); counter++) {
            candidate = stem + "~" + counter;
        }
        return candidate;
    }

    private static String encode(String name) {
        StringBuilder encoded = new StringBuilder();
        name.chars()
                .forEach(c -> encoded.append(
                        c > 127 || Character.isLetterOrDigit(c) || "-._~".indexOf(c) >= 0
                                ? Character.toString(c)
                                : "%%%02X".formatted(c)));
        return encoded.toString();
    }
}
