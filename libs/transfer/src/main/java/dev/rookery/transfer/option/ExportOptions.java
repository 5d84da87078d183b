package dev.rookery.transfer.option;

import dev.rookery.transfer.format.Compression;
import dev.rookery.transfer.format.RowFormat;
import dev.rookery.transfer.format.Sheets;
import java.util.List;
import java.util.Locale;

/**
 * How to export; docs/export-import.md describes each option.
 *
 * @param sheet the file is a CSV for people and spreadsheets, with a header
 * @param where empty for all rows
 */
public record ExportOptions(
        RowFormat format,
        boolean sheet,
        boolean escapeFormulas,
        Compression compression,
        String where,
        List<String> partitions,
        String characterSet,
        boolean tzUtc,
        long maxRate,
        boolean overwrite) {
    /** The caller finishes the reader. */
    public static ExportOptions read(OptionReader options, String fileName) {
        boolean sheet = !Dialects.isGiven(options) && Sheets.isSheet(fileName);
        Compression.Method named = Compression.Method.ofFile(fileName);
        Compression compression = DumpOptions.compression(options, named.name().toLowerCase(Locale.ROOT));
        options.refuseTogether(
                named != Compression.Method.NONE && named != compression.method(),
                "compression",
                "the file's suffix " + named.suffix());
        String where = options.text("where", "");
        if (!where.isEmpty()) {
            DumpOptions.checkCondition(options, "where", where);
        }
        if (!sheet && options.flag("escapeFormulas", false)) {
            options.refuse("escapeFormulas", "is only for a .csv file without a dialect");
        }
        return new ExportOptions(
                sheet ? Sheets.FORMAT : Dialects.forWriting(options),
                sheet,
                options.flag("escapeFormulas", sheet),
                compression,
                where,
                options.texts("partitions"),
                DumpOptions.characterSet(options),
                options.flag("tzUtc", true),
                options.size("maxRate", 0, 0),
                options.flag("overwrite", false));
    }
}
