package dev.rookery.transfer.load;

import dev.rookery.transfer.format.TableFile;
import dev.rookery.transfer.sql.SchemaObject;
import java.util.List;

/**
 * A table of a dump that is to be loaded.
 *
 * @param id its name on the target
 * @param origin its name in the dump
 * @param stem of its files' names
 */
public record DumpedTable(
        SchemaObject id, SchemaObject origin, String stem, TableFile file, List<SchemaObject> triggers) {}
