package dev.rookery.db.output;

import dev.rookery.contracts.tool.Alias;

/** How rows are shown. */
public enum OutputFormat {
    JSON,
    TABLE,
    @Alias("md")
    MARKDOWN,
    CSV
}
