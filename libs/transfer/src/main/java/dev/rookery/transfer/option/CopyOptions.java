package dev.rookery.transfer.option;

import dev.rookery.transfer.Selection;

/** How to copy: the options of a dump and of a load, less those about files. */
public record CopyOptions(DumpOptions source, LoadOptions target) {
    /** The caller finishes the reader. */
    public static CopyOptions read(OptionReader options, Selection selection) {
        options.withhold(
                "dialect",
                "fieldsTerminatedBy",
                "fieldsEnclosedBy",
                "fieldsOptionallyEnclosed",
                "fieldsEscapedBy",
                "linesTerminatedBy",
                "compression",
                "targetVersion",
                "loadDdl",
                "loadData",
                "loadUsers",
                "progressFile",
                "resetProgress",
                "waitDumpTimeout",
                "showMetadata",
                "backgroundThreads",
                "characterSet",
                "createInvisiblePKs");
        DumpOptions source = DumpOptions.read(options, selection);
        return new CopyOptions(
                source, LoadOptions.read(options, Filters.NONE, source.ddl(), source.data(), source.users()));
    }
}
