package dev.rookery.masking.lineage;

import dev.rookery.masking.value.Refusals;
import java.util.Locale;
import java.util.regex.Pattern;

/** Built-in functions that do more than compute one value from their arguments. Names are in lower case. */
public final class Functions {
    private static final Pattern RUNS_SQL = names("""
            query_to_xml.* cursor_to_xml.* dblink.* ts_stat ts_rewrite crosstab.* connectby xpath_table openquery
            openrowset opendatasource eval execute_prepared_stmt""");
    private static final Pattern KEEPS_ARGUMENT = names("""
            last_insert_id setval setseed set_config get_lock pg_(try_)?advisory.* pg_notify pg_logical_emit_message
            lo_.* lowrite sleep.* pg_sleep.* benchmark""");
    private static final Pattern UNPACKS = names("""
            unnest arrayjoin openjson json_table jsonb?_(each|tree|array_elements)(_text)? jsonb?_to_record(set)?""");
    private static final Pattern PACKS = names("array row tuple jsonb?_(build_)?(array|object) (row_)?to_jsonb?");
    private static final Pattern GIVES_ROWS = names("""
            generate_(series|subscripts) regexp_(matches|split_to_table) string_(to_table|split) jsonb_path_query.*
            jsonb?_(object_keys|populate_recordset) ts_(debug|parse)""");
    private static final Pattern SPREADS = names("columns untuple");
    private static final Pattern TRANSPARENT = names("likely unlikely likelihood");

    private Functions() {}

    public static void refuseIfItRunsSql(String name) {
        if (RUNS_SQL.matcher(last(name)).matches()) {
            throw Refusals.of("`%s` runs SQL that cannot be followed".formatted(name), "Send the query itself.");
        }
    }

    /** It leaves its argument where a later statement, or a clock, can read it. */
    public static boolean keepsArgument(String name) {
        return KEEPS_ARGUMENT.matcher(last(name)).matches();
    }

    public static boolean givesRows(String name) {
        return unpacks(name) || GIVES_ROWS.matcher(last(name)).matches();
    }

    /** It gives a row for each member of an array or object, whatever the members are. */
    static boolean unpacks(String name) {
        return UNPACKS.matcher(last(name)).matches();
    }

    static boolean packs(String name) {
        return PACKS.matcher(name).matches();
    }

    /** It stands for several columns. */
    static boolean spreads(String name) {
        return SPREADS.matcher(name).matches();
    }

    /** SQLite labels its result as it would the first argument. */
    static boolean isTransparent(String name) {
        return TRANSPARENT.matcher(name).matches();
    }

    static String last(String name) {
        return name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
    }

    private static Pattern names(String list) {
        return Pattern.compile(String.join("|", list.split("\\s+")), Pattern.CASE_INSENSITIVE);
    }
}
