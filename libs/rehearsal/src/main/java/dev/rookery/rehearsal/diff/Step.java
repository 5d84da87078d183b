package dev.rookery.rehearsal.diff;

import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.ObjectKind;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One statement of a diff.
 *
 * @param kind of the object that it is about; null for the schema itself
 * @param settings the session variables that it must run under
 * @param losses the data that it loses, or may
 */
public record Step(@Nullable ObjectKind kind, String sql, Map<String, String> settings, List<String> losses) {
    static Step of(@Nullable ObjectKind kind, String sql) {
        return new Step(kind, sql, Map.of(), List.of());
    }

    /** As a client that knows DELIMITER reads it. The session's variables end as they were. */
    public String script() {
        StringBuilder text = new StringBuilder();
        losses.forEach(loss -> text.append(comment("DATA LOSS: " + loss)));
        settings.forEach((name, value) ->
                text.append("SET @rookery_%1$s = @@%1$s, %1$s = %2$s;\n".formatted(name, Names.literal(value))));
        if (kind != ObjectKind.TABLE && sql.contains(";")) {
            String delimiter = "%%";
            while (sql.contains(delimiter)) {
                delimiter += "%";
            }
            text.append("DELIMITER %1$s\n%2$s\n%1$s\nDELIMITER ;\n".formatted(delimiter, sql));
        } else {
            text.append(sql).append(";\n");
        }
        settings.keySet().forEach(name -> text.append("SET %1$s = @rookery_%1$s;\n".formatted(name)));
        return text.toString();
    }

    /** A name may hold a line break, after which the rest would be SQL. */
    public static String comment(String text) {
        return "-- " + text.replaceAll("\\R", " ") + "\n";
    }
}
