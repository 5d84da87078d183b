package dev.rookery.transfer.dump;

import dev.rookery.transfer.format.TableFile;
import dev.rookery.transfer.sql.Names;

/**
 * The rows of a table that one query reads. The slices of a table, or of a partition, cover each row once.
 *
 * @param partition empty for none, or {@link TableFile#HISTORY}
 * @param condition empty for all rows
 * @param rows an estimate, as is {@code bytes}
 */
public record Slice(String partition, int number, boolean last, String condition, long rows, long bytes) {
    public boolean isHistory() {
        return partition.equals(TableFile.HISTORY);
    }

    /** What follows the table's name in a statement about these rows. */
    public String partitionClause() {
        return isHistory()
                ? " FOR SYSTEM_TIME ALL"
                : partition.isEmpty() ? "" : " PARTITION (" + Names.quote(partition) + ")";
    }
}
