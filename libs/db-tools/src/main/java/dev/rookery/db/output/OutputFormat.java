package dev.rookery.db.output;

import dev.rookery.contracts.tool.Alias;

/** How rows are shown. */
public enum OutputFormat {
    JSON,
    @Alias("plain")
    TABLE,
    @Alias("md")
    MARKDOWN,
    CSV
}
