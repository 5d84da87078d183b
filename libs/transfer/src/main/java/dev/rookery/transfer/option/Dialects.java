package dev.rookery.transfer.option;

import dev.rookery.transfer.format.RowFormat;
import dev.rookery.transfer.sql.Names;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Reads {@code dialect} and the five options that override it. */
final class Dialects {
    private static final RowFormat JSON = new RowFormat("\n", "", false, "", "\n");

    private Dialects() {}

    static boolean isGiven(OptionReader options) {
        return Stream.of(
                        "dialect",
                        "fieldsTerminatedBy",
                        "fieldsEnclosedBy",
                        "fieldsOptionallyEnclosed",
                        "fieldsEscapedBy",
                        "linesTerminatedBy")
                .anyMatch(options::has);
    }

    static RowFormat forWriting(OptionReader options) {
        RowFormat format = read(options, RowFormat.PRESETS);
        format.flaw()
                .ifPresent(flaw ->
                        options.refuse("dialect", "and its five options would not read back unchanged: " + flaw));
        return format;
    }

    static RowFormat forReading(OptionReader options) {
        Map<String, RowFormat> presets = new HashMap<>(RowFormat.PRESETS);
        presets.put("json", JSON);
        RowFormat format = read(options, presets);
        check(options, "fieldsTerminatedBy", format.fieldsTerminatedBy(), 1, 16);
        check(options, "fieldsEnclosedBy", format.fieldsEnclosedBy(), 0, 1);
        check(options, "fieldsEscapedBy", format.fieldsEscapedBy(), 0, 1);
        check(options, "linesTerminatedBy", format.linesTerminatedBy(), 0, 16);
        return format;
    }

    private static void check(OptionReader options, String name, String mark, int least, int most) {
        if (mark.length() < least || mark.length() > most || mark.chars().anyMatch(c -> c > 127)) {
            options.refuse(name, "must have %d to %d ASCII characters".formatted(least, most));
        }
    }

    private static RowFormat read(OptionReader options, Map<String, RowFormat> presets) {
        RowFormat preset = presets.get(options.text("dialect", "default"));
        if (preset == null) {
            options.refuse("dialect", "must be one of " + Names.list(new TreeSet<>(presets.keySet())));
            preset = RowFormat.DEFAULT;
        }
        return new RowFormat(
                options.text("fieldsTerminatedBy", preset.fieldsTerminatedBy()),
                options.text("fieldsEnclosedBy", preset.fieldsEnclosedBy()),
                options.flag("fieldsOptionallyEnclosed", preset.fieldsOptionallyEnclosed()),
                options.text("fieldsEscapedBy", preset.fieldsEscapedBy()),
                options.text("linesTerminatedBy", preset.linesTerminatedBy()));
    }
}
