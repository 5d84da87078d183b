package dev.rookery.migrator.rewrite;

import dev.rookery.transfer.server.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What is set for a whole server. It is reported, and never changed. */
public final class ServerSettings {
    private static final List<String> COMPARED =
            List.of("sql_mode", "time_zone", "system_time_zone", "lower_case_table_names");
    private static final Map<String, String> MYSQL_ONLY = new TreeMap<>(Map.of(
            "mysqlx_port", "MariaDB has no X Protocol, which the source serves on port ",
            "mandatory_roles", "MariaDB has no mandatory roles, so accounts do not get these: ",
            "plugins", "The source has loaded plugins that the target may lack: ",
            "resource_groups", "MariaDB has no resource groups, and the source has these: "));

    private ServerSettings() {}

    public static Map<String, String> read(Session session) {
        Map<String, String> settings = new TreeMap<>();
        session.query("SHOW GLOBAL VARIABLES").stream()
                .filter(row -> COMPARED.contains(row.text(0)) || MYSQL_ONLY.containsKey(row.text(0)))
                .forEach(row -> settings.put(row.text(0), row.text(1)));
        settings.put(
                "plugins",
                String.join(
                        ", ",
                        session.column(
                                "SELECT PLUGIN_NAME FROM information_schema.PLUGINS WHERE PLUGIN_LIBRARY IS NOT NULL")));
        String groups =
                "SELECT RESOURCE_GROUP_NAME FROM information_schema.RESOURCE_GROUPS WHERE RESOURCE_GROUP_NAME NOT IN ('USR_default', 'SYS_default', 'SYS_internal')";
        if (session.version().isMySql(8, 0) && Probes.run(session, groups).isEmpty()) {
            settings.put("resource_groups", String.join(", ", session.column(groups)));
        }
        return settings;
    }

    /** @param target empty if it is not there to be asked */
    static List<Finding> compare(Map<String, String> source, Map<String, String> target) {
        List<Finding> findings = new ArrayList<>();
        for (String name : COMPARED) {
            if (target.containsKey(name) && !target.get(name).equals(source.get(name))) {
                findings.add(Finding.ofServer(
                        name,
                        "It is '%s' on the source and '%s' on the target."
                                .formatted(source.get(name), target.get(name))));
            }
        }
        MYSQL_ONLY.forEach((name, text) -> {
            if (!source.getOrDefault(name, "").isEmpty()) {
                findings.add(Finding.ofServer(name, text + source.get(name) + "."));
            }
        });
        return findings;
    }
}
