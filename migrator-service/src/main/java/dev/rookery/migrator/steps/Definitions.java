package dev.rookery.migrator.steps;

import dev.rookery.access.Disk;
import dev.rookery.migrator.rewrite.Contents;
import dev.rookery.migrator.rewrite.Translation;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.format.FileNames;
import dev.rookery.transfer.format.FolderStorage;
import dev.rookery.transfer.format.Storage;
import dev.rookery.transfer.load.Loader;
import dev.rookery.transfer.option.LoadOptions;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** The folder {@code definitions} in {@code out}: the statements as the target got them, and the snapshot's checksums. */
final class Definitions {
    /** While this file is there, the target's views are stand-ins: MariaDB builds no view on one whose definer is missing. */
    private static final String VIEWS_WAIT = "@.views-await-accounts";

    private final Job job;
    private final Path folder;
    private final Storage files;

    Definitions(Job job) {
        this.job = job;
        folder = job.order.out().resolve(Places.DEFINITIONS);
        files = new FolderStorage(folder);
    }

    void replaceWith(Translation translation) {
        Disk.delete(folder);
        files.prepare();
        Contents contents = translation.contents();
        contents.definitionFiles()
                .forEach(name -> files.write(name, contents.files().read(name)));
        if (translation.awaitsDefiners()) {
            files.write(VIEWS_WAIT, new byte[0]);
        }
    }

    void put(Cargo cargo) {
        cargo.write(files);
    }

    Cargo cargo() {
        return Cargo.read(files);
    }

    Contents contents() {
        return Contents.read(files);
    }

    boolean viewsWait() {
        return files.list().contains(VIEWS_WAIT);
    }

    /** The files to load before there are accounts. */
    Contents beforeAccounts(Contents all) {
        return viewsWait() ? new Contents(all.withStandIns(), all.manifest(), all.schemas()) : all;
    }

    /** Creates objects, and loads no rows. */
    void create(Storage objects, Map<String, Object> options, Attempt attempt) {
        // The files may come from no dump, and a load takes only a finished one.
        objects.write(FileNames.DONE, "{}".getBytes(StandardCharsets.UTF_8));
        Map<String, Object> all = new HashMap<>(options);
        all.put("loadData", false);
        Loader.load(objects, job.target(), LoadOptions.read(Job.options(all)), attempt);
    }
}
