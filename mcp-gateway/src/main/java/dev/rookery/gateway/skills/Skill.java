package dev.rookery.gateway.skills;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Locale;

/** A short guide for agents. Its text is a resource in the SKILL.md format, which the plugins copy. */
public enum Skill {
    EXPLORE_SCHEMA("db.get_schema"),
    TUNE_QUERY("db.explain"),
    TRY_IN_SANDBOX("sandbox.deploy"),
    RELEASE_SCHEMA("msm.deploy_schema"),
    MOVE_DATA("util.copy_schemas"),
    // Also while the migrator is off, since it says how to turn it on.
    MIGRATE_TO_MARIADB("util.copy_schemas"),
    MARIADB_STATEMENTS("sql.check"),
    MARIADB_FUNCTIONS("sql.check"),
    MARIADB_JSON("sql.check"),
    MARIADB_VECTORS("sql.check"),
    MARIADB_SEQUENCES("sql.check"),
    MARIADB_TEMPORAL_TABLES("sql.check");

    private final String neededTool;

    /** A skill's file, and the two parts of it. */
    public record Text(String file, String description, String body) {
        private static final String DESCRIPTION = "\ndescription: ";
        private static final String END_OF_HEADER = "\n---\n";

        public static Text of(String file) {
            int description = file.indexOf(DESCRIPTION) + DESCRIPTION.length();
            int end = file.indexOf(END_OF_HEADER);
            return new Text(
                    file,
                    file.substring(description, end),
                    file.substring(end + END_OF_HEADER.length()).strip());
        }
    }

    Skill(String neededTool) {
        this.neededTool = neededTool;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** A gateway without this tool does not offer the skill. */
    public String neededTool() {
        return neededTool;
    }

    /** With tool names in their dotted form. */
    public String file() {
        try (InputStream file = requireNonNull(Skill.class.getResourceAsStream(label() + ".md"), label())) {
            return new String(file.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
