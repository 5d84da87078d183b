package dev.rookery.schema.project;

import dev.rookery.contracts.Version;
import dev.rookery.schema.script.Section;
import dev.rookery.schema.script.SectionId;
import dev.rookery.schema.script.SectionedScript;
import dev.rookery.schema.script.VersionView;
import dev.rookery.schema.script.Versions;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The texts of a project's new scripts. */
record Templates(ProjectSettings settings) {
    /** What a developer fills in an update script. */
    static final List<SectionId> UPDATE_BODIES = List.of(
            SectionId.UPDATE_HELPERS,
            SectionId.TABLE_CHANGES,
            SectionId.ROUTINE_DROPS,
            SectionId.REVOKES,
            SectionId.REST_REMOVALS,
            SectionId.UPDATE_HELPER_DROPS);

    // MySQL 8 rejects NO_AUTO_CREATE_USER. Without it, MariaDB makes a passwordless user of a missing role.
    static final String SETTINGS = """
            SET NAMES utf8mb4;
            -- With both checks off, MariaDB can lose rows that are inserted into a new table.
            SET @OLD_UNIQUE_CHECKS=@@UNIQUE_CHECKS, UNIQUE_CHECKS=1;
            SET @OLD_FOREIGN_KEY_CHECKS=@@FOREIGN_KEY_CHECKS, FOREIGN_KEY_CHECKS=0;
            SET @OLD_SQL_MODE=@@SQL_MODE, SQL_MODE='ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,'
                'NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,'
                'NO_ENGINE_SUBSTITUTION' /*M! ',NO_AUTO_CREATE_USER' */;""";

    static final String RESTORATION = """
            SET SQL_MODE=@OLD_SQL_MODE;
            SET FOREIGN_KEY_CHECKS=@OLD_FOREIGN_KEY_CHECKS;
            SET UNIQUE_CHECKS=@OLD_UNIQUE_CHECKS;""";

    private static final String FOR_PROGRAMS = "DELIMITER %%\n\nDELIMITER ;";

    String development() {
        return settings.header()
                + SectionId.DEVELOPMENT.around("")
                + SectionId.SETTINGS.around(SETTINGS)
                + SectionId.SCHEMA.around(createSchema() + "\n\n" + use())
                + SectionId.CREATION_MARK.around(stamp(Versions.IN_PROGRESS))
                + SectionId.HELPERS.around(FOR_PROGRAMS)
                + SectionId.TABLES.around("")
                + SectionId.PROGRAMS.around(FOR_PROGRAMS)
                + SectionId.GRANTS.around("")
                + SectionId.REST.around("")
                + SectionId.HELPER_DROPS.around("")
                + SectionId.STAMP.around(stamp(new Version(0, 0, 1)))
                + SectionId.RESTORATION.around(RESTORATION);
    }

    String version(SectionedScript development, Version version) {
        StringBuilder text = new StringBuilder(settings.header() + SectionId.VERSION.around(""));
        for (Section section : development.sections()) {
            if (VersionView.isStamp(section)) {
                text.append(SectionId.STAMP.around(stamp(version)));
            } else if (!section.isEmpty()) {
                text.append(section.rewritten());
            }
        }
        return text.toString();
    }

    /** @param bodies for some of {@link #UPDATE_BODIES} */
    String update(Hop hop, Map<SectionId, String> bodies) {
        Map<SectionId, String> sections = new TreeMap<>(Map.of(
                SectionId.UPDATE,
                "-- From %s to %s.".formatted(hop.from(), hop.to()),
                SectionId.SETTINGS,
                SETTINGS,
                SectionId.UPDATE_MARK,
                stamp(Versions.IN_PROGRESS),
                SectionId.UPDATE_HELPERS,
                "",
                SectionId.TABLE_CHANGES,
                "",
                SectionId.ROUTINE_DROPS,
                "",
                SectionId.REVOKES,
                "",
                SectionId.UPDATE_HELPER_DROPS,
                "",
                SectionId.STAMP,
                stamp(hop.to()),
                SectionId.RESTORATION,
                RESTORATION));
        sections.putAll(bodies);
        StringBuilder text = new StringBuilder(settings.header());
        sections.forEach((id, body) -> text.append(id.around(body)));
        return text.toString();
    }

    /** Names no collation, as the two servers share no good one. */
    String createSchema() {
        return "CREATE SCHEMA IF NOT EXISTS " + settings.schemaName().sql() + " DEFAULT CHARACTER SET utf8mb4;";
    }

    String use() {
        return "USE " + settings.schemaName().sql() + ";";
    }

    private String stamp(Version version) {
        return use() + "\n\n" + VersionView.create(version) + ";";
    }
}
