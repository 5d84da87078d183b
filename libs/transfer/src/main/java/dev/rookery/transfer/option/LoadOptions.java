package dev.rookery.transfer.option;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to load; docs/transfer.md describes each option. An empty text, a null and a size of 0 stand for the dump's own.
 *
 * @param progressFile null for one in the dump, and empty for none that outlives the task
 */
public record LoadOptions(
        Filters filters,
        int threads,
        boolean loadDdl,
        boolean loadData,
        boolean loadUsers,
        String schema,
        Existing existing,
        @Nullable String progressFile,
        boolean resetProgress,
        boolean checksum,
        boolean dryRun,
        boolean ignoreVersion,
        Deferral deferTableIndexes,
        boolean loadIndexes,
        boolean analyzeTables,
        long maxBytesPerTransaction,
        String characterSet,
        List<String> sessionInitSql,
        boolean skipBinlog,
        GrantErrors handleGrantErrors,
        @Nullable Boolean createInvisiblePks,
        GtidUpdate updateGtidSet,
        boolean showMetadata,
        Duration waitDumpTimeout,
        int backgroundThreads) {

    /** What to do about an object that the target already has. */
    public enum Existing {
        REFUSE,
        KEEP,
        DROP
    }

    public enum Deferral {
        OFF,
        FULLTEXT,
        ALL,
        FASTEST
    }

    public enum GrantErrors {
        ABORT,
        DROP_ACCOUNT,
        IGNORE
    }

    public enum GtidUpdate {
        OFF,
        REPLACE,
        APPEND
    }

    private enum Analysis {
        OFF,
        ON,
        HISTOGRAM
    }

    /** The caller finishes the reader. */
    public static LoadOptions read(OptionReader options) {
        return read(options, Filters.read(options), true, true, false);
    }

    static LoadOptions read(OptionReader options, Filters filters, boolean ddl, boolean data, boolean users) {
        boolean keep = options.flag("ignoreExistingObjects", false);
        boolean drop = options.flag("dropExistingObjects", false);
        boolean loadDdl = options.flag("loadDdl", ddl);
        boolean loadData = options.flag("loadData", data);
        boolean loadUsers = options.flag("loadUsers", users);
        boolean loadIndexes = options.flag("loadIndexes", true);
        boolean checksum = options.flag("checksum", false);
        options.refuseTogether(keep && drop, "dropExistingObjects", "ignoreExistingObjects");
        options.refuseTogether(
                drop && !loadDdl && !loadUsers, "dropExistingObjects", ddl ? "loadDdl: false" : "dataOnly");
        Deferral deferral = options.choice(
                "deferTableIndexes",
                loadIndexes ? Deferral.FASTEST : Deferral.FULLTEXT,
                List.of(Deferral.OFF, Deferral.FULLTEXT, Deferral.ALL));
        options.refuseTogether(!loadIndexes && deferral == Deferral.OFF, "loadIndexes", "deferTableIndexes: off");
        int threads = options.threads("threads", 4);
        return new LoadOptions(
                filters,
                threads,
                loadDdl,
                loadData,
                loadUsers,
                options.text("schema", ""),
                keep ? Existing.KEEP : drop ? Existing.DROP : Existing.REFUSE,
                options.has("progressFile") ? options.text("progressFile", "") : null,
                options.flag("resetProgress", false),
                checksum,
                options.flag("dryRun", false),
                options.flag("ignoreVersion", false),
                deferral,
                loadIndexes,
                options.choice("analyzeTables", Analysis.OFF, List.of(Analysis.values())) != Analysis.OFF,
                options.size("maxBytesPerTransaction", 0, 4096),
                options.text("characterSet", ""),
                options.texts("sessionInitSql"),
                options.flag("skipBinlog", false),
                options.choice("handleGrantErrors", GrantErrors.ABORT, List.of(GrantErrors.values())),
                options.has("createInvisiblePKs") ? options.flag("createInvisiblePKs", false) : null,
                options.choice("updateGtidSet", GtidUpdate.OFF, List.of(GtidUpdate.values())),
                options.flag("showMetadata", false),
                options.seconds("waitDumpTimeout"),
                options.threads("backgroundThreads", threads));
    }
}
