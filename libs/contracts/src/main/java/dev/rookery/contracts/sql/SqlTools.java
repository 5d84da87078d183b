package dev.rookery.contracts.sql;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.tool.Default;
import dev.rookery.contracts.tool.Doc;
import dev.rookery.contracts.tool.Effect;
import dev.rookery.contracts.tool.LongText;
import dev.rookery.contracts.tool.Range;
import dev.rookery.contracts.tool.Tool;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The arguments of the sql.* tools. */
public final class SqlTools {
    static final String SQL = "The script, or give file_path.";
    static final String FILE = "A UTF-8 file under an allowed path.";
    static final String SOURCE_DIR = "With sql: where relative SOURCE paths start.";
    static final String MODE = "The starting sql_mode, a comma list.";
    static final String DELIMITER = "The starting delimiter.";
    static final String VERSION = "101119 for 10.11.19.";
    static final String LATEST = "130100";

    private SqlTools() {}

    @Tool(
            name = "sql.check",
            effect = Effect.READ_ONLY,
            doc =
                    "Finds MariaDB syntax errors in a script without a server: each with its line, column and what could stand there.")
    public record Check(
            @Doc(SQL) @LongText @Nullable String sql,
            @Doc(value = FILE, listed = false) @Nullable Path filePath,

            @Doc(value = SOURCE_DIR, listed = false) @Nullable
            Path sourceDir,

            @Doc(value = MODE, listed = false) @Default("") String sqlMode,

            @Doc(value = DELIMITER, listed = false) @Default(";")
            String delimiter,

            @Doc(VERSION) @Default(LATEST) int versionId,

            @Doc(value = "Caps the list, not the count.", listed = false) @Default("100") @Range(min = 0, max = 10_000)
            int maxErrors) {
        public Check {
            requireOneInput(sql, filePath, sourceDir);
        }
    }

    @Tool(
            name = "sql.outline",
            effect = Effect.READ_ONLY,
            doc =
                    "Lists the schemas, tables, columns, keys, views and stored programs that a MariaDB script leaves behind, without running it.")
    public record Describe(
            @Doc(SQL) @LongText @Nullable String sql,
            @Doc(value = FILE, listed = false) @Nullable Path filePath,

            @Doc(value = SOURCE_DIR, listed = false) @Nullable
            Path sourceDir,

            @Doc(value = MODE, listed = false) @Default("") String sqlMode,

            @Doc(value = DELIMITER, listed = false) @Default(";")
            String delimiter,

            @Doc(VERSION) @Default(LATEST) int versionId) {
        public Describe {
            requireOneInput(sql, filePath, sourceDir);
        }
    }

    @Tool(
            name = "sql.format",
            effect = Effect.READ_ONLY,
            doc =
                    "Returns a MariaDB script laid out for reading. Only blanks and the case of keywords change, and no file is written.")
    public record Format(
            @Doc(SQL) @LongText @Nullable String sql,
            @Doc(value = FILE, listed = false) @Nullable Path filePath,
            @Doc(value = MODE, listed = false) @Default("") String sqlMode,

            @Doc(value = DELIMITER, listed = false) @Default(";")
            String delimiter,

            @Doc(VERSION) @Default(LATEST) int versionId,

            @Doc(value = "0 for no limit.", listed = false) @Default("80") @Range(min = 0, max = Integer.MAX_VALUE)
            int lineWidth,

            @Doc(value = "upper or lower.", listed = false) @Default("upper")
            String keywordCase,

            @Doc("2, 4 or tab.") @Default("2") String indent) {
        public Format {
            requireOneInput(sql, filePath, null);
        }
    }

    private static void requireOneInput(@Nullable String sql, @Nullable Path filePath, @Nullable Path sourceDir) {
        if ((sql == null) == (filePath == null)) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The SQL comes from either sql or file_path.",
                    "Give exactly one of them.");
        }
        if (filePath != null && sourceDir != null) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "With file_path, includes start at the file's folder.",
                    "Leave source_dir out.");
        }
    }
}
