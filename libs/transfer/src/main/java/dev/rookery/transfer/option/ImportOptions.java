package dev.rookery.transfer.option;

import dev.rookery.transfer.format.RowFormat;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * How to import; docs/export-import.md describes each option. An empty text or list stands for one that was not given.
 *
 * @param exact a dialect was given, so that a .csv file too is read as LOAD DATA would
 * @param lineEndGiven the user chose the line terminator, so it is not doubted
 * @param checkFooter a row that looks like a total or a remark is refused
 * @param dateOrder the letters d, m and y in the order of a date's parts
 */
public record ImportOptions(
        String schema,
        String table,
        RowFormat format,
        boolean exact,
        boolean lineEndGiven,
        List<Entry> columns,
        Map<String, String> decodeColumns,
        OptionalInt skipRows,
        Duplicates duplicates,
        int threads,
        String characterSet,
        long bytesPerChunk,
        long maxRate,
        List<String> sessionInitSql,
        String dateOrder,
        String decimalSeparator,
        Optional<Boolean> escapeFormulas,
        boolean checkFooter,
        Optional<Boolean> tzUtc,
        boolean resetProgress) {
    public enum Duplicates {
        FAIL,
        SKIP,
        REPLACE
    }

    /** Where one field of a row goes: to a column, or to the user variable of that name. */
    public record Entry(String name, boolean variable) {}

    /** The caller finishes the reader. */
    public static ImportOptions read(OptionReader options) {
        boolean replace = options.flag("replaceDuplicates", false);
        boolean skip = options.flag("skipDuplicates", false);
        options.refuseTogether(replace && skip, "skipDuplicates", "replaceDuplicates");
        List<Entry> columns = options.read("columns", List.of(), "a list of names and numbers", ImportOptions::entries);
        Map<String, String> decodings = options.read(
                "decodeColumns", Map.of(), "an object from columns to UNHEX, FROM_BASE64 or SQL", ImportOptions::texts);
        decodings.values().forEach(sql -> DumpOptions.checkCondition(options, "decodeColumns", sql));
        if (!decodings.isEmpty() && columns.isEmpty()) {
            options.refuse("decodeColumns", "needs `columns`");
        }
        boolean exact = Dialects.isGiven(options);
        for (String spelling : List.of("dateFormat", "decimalSeparator")) {
            options.refuseTogether(
                    exact && options.has(spelling), spelling, "a dialect, which is read as LOAD DATA would");
        }
        String separator = options.text("decimalSeparator", "");
        if (!List.of("", ".", ",").contains(separator)) {
            options.refuse("decimalSeparator", "must be . or ,");
        }
        int skipRows = options.number("skipRows", -1, 0, Integer.MAX_VALUE);
        return new ImportOptions(
                options.text("schema", ""),
                options.text("table", ""),
                Dialects.forReading(options),
                exact,
                options.has("linesTerminatedBy"),
                columns,
                decodings,
                skipRows < 0 ? OptionalInt.empty() : OptionalInt.of(skipRows),
                replace ? Duplicates.REPLACE : skip ? Duplicates.SKIP : Duplicates.FAIL,
                options.threads("threads", 8),
                characterSet(options),
                Math.min(
                        options.size("bytesPerChunk", 50_000_000, 131_072),
                        options.size("maxBytesPerTransaction", Long.MAX_VALUE, 4096)),
                options.size("maxRate", 0, 0),
                options.texts("sessionInitSql"),
                dateOrder(options),
                separator,
                givenFlag(options, "escapeFormulas"),
                options.flag("checkFooter", true),
                givenFlag(options, "tzUtc"),
                options.flag("resetProgress", false));
    }

    /** Each line is one document. */
    public boolean isJson() {
        return format.fieldsTerminatedBy().equals(format.linesTerminatedBy())
                && format.fieldsEnclosedBy().isEmpty()
                && format.fieldsEscapedBy().isEmpty();
    }

    private static Optional<Boolean> givenFlag(OptionReader options, String name) {
        return Optional.of(options.flag(name, false)).filter(flag -> options.has(name));
    }

    /** The two that users most often call by another name than the server's. */
    private static String characterSet(OptionReader options) {
        String name = options.text("characterSet", "").toLowerCase(Locale.ROOT);
        return switch (name) {
            case "utf-8" -> "utf8mb4";
            case "windows-1252", "cp1252", "iso-8859-1", "latin-1" -> "latin1";
            default -> name;
        };
    }

    /** Takes DD/MM/YYYY, dd.MM.yy HH:mm, %d-%m-%Y and dmy alike, since only the order is in doubt. */
    private static String dateOrder(OptionReader options) {
        String order = options.text("dateFormat", "")
                .toLowerCase(Locale.ROOT)
                .replace("%b", "m")
                .replace("%e", "d")
                .chars()
                .filter(letter -> "dmy".indexOf(letter) >= 0)
                .distinct()
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
        if (options.has("dateFormat") && !List.of("dmy", "mdy", "ymd").contains(order)) {
            options.refuse("dateFormat", "must be like DD/MM/YYYY, MM/DD/YYYY or YY-MM-DD");
        }
        return order;
    }

    private static @Nullable List<Entry> entries(JsonNode list) {
        List<Entry> entries = new ArrayList<>();
        for (JsonNode item : list.values()) {
            if (!item.isString() && !(item.isIntegralNumber() && item.canConvertToInt() && item.intValue() >= 0)) {
                return null;
            }
            entries.add(new Entry(item.asString(), !item.isString()));
        }
        return list.isArray() ? entries : null;
    }

    private static @Nullable Map<String, String> texts(JsonNode object) {
        if (!object.isObject() || !object.valueStream().allMatch(JsonNode::isString)) {
            return null;
        }
        Map<String, String> texts = new LinkedHashMap<>();
        object.forEachEntry((name, value) -> texts.put(name, value.stringValue()));
        return texts;
    }
}
