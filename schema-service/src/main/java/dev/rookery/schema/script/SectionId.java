package dev.rookery.schema.script;

import java.util.Optional;
import java.util.stream.Stream;

/** The sections that Rookery knows, in the order of their numbers, with the words of their banners. */
public enum SectionId {
    DEVELOPMENT("000", "Development Script", "The whole schema, as the next release will create it."),
    VERSION("001", "Version Script", "The whole schema at one release. Changes belong in the development script."),
    UPDATE("002", "Update Script", "What turns one release into the next. Fill it before generating."),
    DEPLOYMENT("003", "Deployment Script", """
            Generated. Creates the schema, or upgrades any earlier release of it.
            Run it with a client that stops at the first error."""),
    SETTINGS("010", "Session Settings", ""),
    SCHEMA("110", "Schema", ""),
    CREATION_MARK("120", "Creation Mark", "Version 0, 0, 0 says that the schema is not ready."),
    HELPERS("130", "Helpers", "Routines named msm_* that only the deployment needs. They must be re-runnable."),
    TABLES("140", "Tables", """
            Tables and their base data. This runs once, inside a procedure: end each
            statement with a semicolon, and use no DELIMITER or USE."""),
    PROGRAMS("150", "Views, Routines, Triggers and Events", """
            This runs on every deployment, so write CREATE OR REPLACE, or put
            DROP ... IF EXISTS first."""),
    DIAGRAMS("160", "Diagrams", ""),
    GRANTS("170", "Roles and Grants", """
            This runs on every deployment, inside a procedure. Write CREATE ROLE
            IF NOT EXISTS, and end each statement with a semicolon."""),
    REST("180", "REST Endpoints", ""),
    HELPER_DROPS("190", "Helper Drops", "Drops what section 130 created."),
    UPDATE_MARK("220", "Update Mark", "Version 0, 0, 0 says that the schema is not ready."),
    UPDATE_HELPERS(
            "230", "Update Helpers", "Routines named msm_* that only this update needs. They must be re-runnable."),
    TABLE_CHANGES("240", "Table Changes", """
            New and altered tables, backfills, and drops of tables, views, triggers and
            events. This runs once, inside a procedure: end each statement with a
            semicolon, and use no DELIMITER or USE."""),
    OBSOLETE("250", "Obsolete", "Never deployed: section 150 of the release runs instead."),
    ROUTINE_DROPS(
            "260", "Routine Drops", "DROP ... IF EXISTS for each procedure and function that this release removes."),
    REVOKES("270", "Revokes", """
            REVOKE and DROP ROLE. This runs once, inside a procedure, before the
            release's own roles and grants."""),
    REST_REMOVALS("280", "REST Endpoint Removals", ""),
    UPDATE_HELPER_DROPS("290", "Update Helper Drops", "Drops what section 230 created."),
    ALL_HELPERS("330", "Helpers", ""),
    CREATE_OR_UPDATE("340", "Table Creation or Upgrade", ""),
    ALL_ROUTINE_DROPS("360", "Routine Drops", ""),
    AUTHORIZATION("370", "Revokes, Roles and Grants", ""),
    ALL_REST_REMOVALS("380", "REST Endpoint Removals", ""),
    ALL_HELPER_DROPS("390", "Helper Drops", ""),
    STAMP("910", "Schema Version", ""),
    RESTORATION("920", "Session Restoration", "");

    private static final String RULE = "-- " + "#".repeat(77) + "\n";

    private final String number;
    private final String title;
    private final String help;

    SectionId(String number, String title, String help) {
        this.number = number;
        this.title = title;
        this.help = help;
    }

    public static Optional<SectionId> of(String number) {
        return Stream.of(values()).filter(id -> id.number.equals(number)).findFirst();
    }

    public String number() {
        return number;
    }

    /** Whether a deployment puts the body inside a stored procedure. */
    public boolean runsInProcedure() {
        return this == TABLES || this == GRANTS || this == TABLE_CHANGES || this == REVOKES;
    }

    /** The banner and the body, as a new script has them. */
    public String around(String body) {
        return banner(number, title, help) + SectionedScript.spaced(body);
    }

    static String banner(String number, String title, String help) {
        StringBuilder banner = new StringBuilder(RULE + "-- MSM Section " + number + ": " + title + "\n");
        if (!help.isEmpty()) {
            banner.append("-- ").append("-".repeat(77)).append('\n');
            help.lines().forEach(line -> banner.append("-- ").append(line).append('\n'));
        }
        return banner + RULE;
    }
}
