package dev.rookery.masking.value;

import dev.rookery.access.profile.MaskRules;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The columns of the servers' own tables that hold samples of data, or other sessions' statements and errors. */
public final class SystemValues {
    private static final Set<String> SCHEMAS =
            Set.of("mysql", "sys", "information_schema", "performance_schema", "pg_catalog", "pg_toast", "system");
    private static final MaskRules COLUMNS = MaskRules.of(List.of("""
            column_stats.m*_value histogram pg_stats*.*_vals pg_stats*.*_elems pg_stats*.*_bounds pg_stats*.range_*
            pg_statistic.stavalues* pg_statistic_ext_data.stxd* pg_largeobject.data chunk_data sqlite_stat*.sample
            sqlite_dbpage.data *processlist.info* threads.processlist_info query query_sample_text sql_text *_query
            current_statement last_statement general_log.argument optimizer_trace.trace innodb_ft_*.word lock_data
            message_text last_*error_message error_log.data user_variables*.variable_value query_cache_info.statement_text
            pg_cursors.statement pg_prepared_statements.statement exception last_exception text_log.* mutations.command
            latest_fail_reason partition partition_id *parts*.name *parts*.path *parts*.m*_date *parts*.m*_time
            """.strip().split("\\s+")), false);

    private SystemValues() {}

    public static boolean isSystem(String schema, String table) {
        String name = table.toLowerCase(Locale.ROOT);
        return SCHEMAS.contains(schema.toLowerCase(Locale.ROOT))
                || name.startsWith("sqlite_")
                || name.startsWith("pg_stat");
    }

    /** Of a stored column, by the profile's rules and by the list above. */
    public static Taint taint(MaskRules rules, String schema, String table, String column) {
        if (isSystem(schema, table) && COLUMNS.protects(schema, table, column)) {
            return new Taint(Taint.Level.DERIVED, "`%s.%s` can hold protected values".formatted(table, column), true);
        }
        return rules.protects(schema, table, column) ? Taint.bare(column) : Taint.CLEAR;
    }
}
