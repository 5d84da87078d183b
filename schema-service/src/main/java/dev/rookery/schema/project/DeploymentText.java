package dev.rookery.schema.project;

import dev.rookery.contracts.Version;
import dev.rookery.schema.script.Section;
import dev.rookery.schema.script.SectionId;
import dev.rookery.schema.script.SectionedScript;
import dev.rookery.schema.script.Statement;
import dev.rookery.schema.script.VersionView;
import dev.rookery.schema.script.Versions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the script that creates a release, or upgrades any earlier one to it. */
final class DeploymentText {
    private static final String CREATE_OR_UPDATE = """
                DECLARE object_count INT;
                DECLARE is_managed INT;
                DECLARE found_version VARCHAR(64) DEFAULT '0.0.0';
                DECLARE refusal VARCHAR(128);

                SELECT COUNT(*) INTO is_managed FROM information_schema.TABLES
                WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'msm_schema_version' AND TABLE_TYPE = 'VIEW';
                IF is_managed THEN
                    SELECT CONCAT(v.`major`, '.', v.`minor`, '.', v.`patch`) INTO found_version FROM `msm_schema_version` AS v;
                END IF;

                IF found_version = '0.0.0' THEN
                    SELECT (SELECT COUNT(*) FROM information_schema.TABLES
                            WHERE TABLE_SCHEMA = DATABASE() AND LEFT(TABLE_NAME, 4) <> 'msm_')
                        + (SELECT COUNT(*) FROM information_schema.ROUTINES
                            WHERE ROUTINE_SCHEMA = DATABASE() AND LEFT(ROUTINE_NAME, 4) <> 'msm_')
                        + (SELECT COUNT(*) FROM information_schema.EVENTS
                            WHERE EVENT_SCHEMA = DATABASE() AND LEFT(EVENT_NAME, 4) <> 'msm_')
                    INTO object_count;
                    IF object_count > 0 AND NOT is_managed THEN
                        SIGNAL SQLSTATE '45000' SET MYSQL_ERRNO = 32100,
                            MESSAGE_TEXT = 'The schema is not empty and has no view msm_schema_version, so its version is unknown.';
                    ELSEIF object_count > 0 THEN
                        SIGNAL SQLSTATE '45000' SET MYSQL_ERRNO = 32101,
                            MESSAGE_TEXT = 'The schema is at 0.0.0: a deployment is running, or broke off.';
                    END IF;
                    SET @msm_schema_init = 1;
            %2$s;
                    SET @msm_step = 'section 140 of %1$s';
                    CALL `msm_create_%1$s`();
                ELSEIF found_version IN (%3$s) THEN
                    SET @msm_schema_init = 0, @msm_current_version = found_version;
                    IF found_version <> '%1$s' THEN
            %4$s;
                    END IF;
            %5$s    ELSE
                    SET refusal = LEFT(CONCAT('The schema is at ', found_version, ', which is newer than %1$s or was never released.'), 128);
                    SIGNAL SQLSTATE '45000' SET MYSQL_ERRNO = 32102, MESSAGE_TEXT = refusal;
                END IF;
                SET @msm_step = NULL, @msm_ready = 1;""";

    private static final String AUTHORIZE = """
                DECLARE found_version VARCHAR(64) DEFAULT @msm_current_version;

                IF @msm_ready THEN
                    SET @msm_ready = 0;
            %2$s        SET @msm_step = 'section 170 of %1$s';
                    CALL `msm_auth_%1$s`();
                    SET @msm_step = NULL, @msm_ready = 1;
                END IF;""";

    private static final String SKIPPED_GRANTS = """
            -- An upgrade from before %1$s never ran that release's grants, so there may be nothing to revoke.
            DECLARE CONTINUE HANDLER FOR 1133, 1141, 1147, 1403
                IF @msm_current_version = '%1$s' THEN RESIGNAL; END IF;
            BEGIN
            %2$s
            END;""";

    private static final String STAMP = """
            -- A client that carries on after an error must not claim the new version.
            SET @msm_stamp = IF(@msm_ready, '%s', 'DO 0');
            PREPARE msm_stamp FROM @msm_stamp;
            EXECUTE msm_stamp;
            DEALLOCATE PREPARE msm_stamp;""";

    private final Project project;
    private final Version target;
    private final SectionedScript release;
    private final List<Hop> hops;
    private final Templates templates;
    private final StringBuilder text = new StringBuilder();

    DeploymentText(Project project, Version target, SectionedScript release) {
        this(project, target, release, project.hopsTo(target));
    }

    DeploymentText(Project project, Version target, SectionedScript release, List<Hop> hops) {
        this.project = project;
        this.target = target;
        this.release = release;
        this.hops = hops;
        templates = new Templates(project.settings());
    }

    String write(String inputsLine) {
        text.append(project.settings().header());
        add(SectionId.DEPLOYMENT, inputsLine);
        add(
                SectionId.SETTINGS,
                Templates.SETTINGS + "\nSET @msm_ready = 0, @msm_step = NULL, @msm_current_version = NULL;");
        Section schema = release.section(SectionId.SCHEMA);
        add(SectionId.SCHEMA, schema.isEmpty() ? templates.createSchema() : terminated(schema) + "\n\nDELIMITER ;");
        addTopLevel(
                SectionId.ALL_HELPERS, Stream.concat(ofRelease(SectionId.HELPERS), ofHops(SectionId.UPDATE_HELPERS)));
        addTableStep();
        addTopLevel(SectionId.ALL_ROUTINE_DROPS, ofHops(SectionId.ROUTINE_DROPS));
        addTopLevel(SectionId.PROGRAMS, ofRelease(SectionId.PROGRAMS));
        addTopLevel(SectionId.DIAGRAMS, ofRelease(SectionId.DIAGRAMS));
        addAuthorization();
        addTopLevel(SectionId.ALL_REST_REMOVALS, ofHops(SectionId.REST_REMOVALS));
        addTopLevel(SectionId.REST, ofRelease(SectionId.REST));
        addTopLevel(
                SectionId.ALL_HELPER_DROPS,
                Stream.concat(ofHops(SectionId.UPDATE_HELPER_DROPS), ofRelease(SectionId.HELPER_DROPS)));
        add(SectionId.STAMP, templates.use() + "\n\n" + STAMP.formatted(VersionView.create(target)));
        add(SectionId.RESTORATION, Templates.RESTORATION);
        return text.toString();
    }

    private void addTableStep() {
        Map<String, String> procedures = new LinkedHashMap<>();
        hops.forEach(hop -> procedures.put(
                hop.updateProcedure(), terminated(project.updateScript(hop).section(SectionId.TABLE_CHANGES))));
        procedures.put("msm_create_" + target, terminated(release.section(SectionId.TABLES)));
        String known = Stream.concat(hops.stream().map(Hop::from), Stream.of(target))
                .map(version -> "'" + version + "'")
                .collect(Collectors.joining(", "));
        String mark = VersionView.create(Versions.IN_PROGRESS);
        procedures.put(
                "msm_create_or_update",
                CREATE_OR_UPDATE.formatted(
                        target,
                        mark.indent(8).stripTrailing(),
                        known,
                        mark.indent(12).stripTrailing(),
                        calls(SectionId.TABLE_CHANGES, Hop::updateProcedure)));
        addProcedures(SectionId.CREATE_OR_UPDATE, procedures);
    }

    private void addAuthorization() {
        if (Stream.concat(ofRelease(SectionId.GRANTS), ofHops(SectionId.REVOKES))
                .allMatch(Section::isEmpty)) {
            return;
        }
        Function<Hop, String> name = hop -> "msm_auth_" + hop;
        Map<String, String> procedures = new LinkedHashMap<>();
        hops.forEach(hop -> procedures.put(name.apply(hop), revokes(hop)));
        procedures.put("msm_auth_" + target, terminated(release.section(SectionId.GRANTS)));
        procedures.put("msm_auth", AUTHORIZE.formatted(target, calls(SectionId.REVOKES, name)));
        addProcedures(SectionId.AUTHORIZATION, procedures);
    }

    /** A REVOKE from several grantees may fail for one and spare the others, so its error is never passed over. */
    private String revokes(Hop hop) {
        Section section = project.updateScript(hop).section(SectionId.REVOKES);
        List<Statement> all = new Statements(project).of(section);
        boolean mayFindNothing = !hop.equals(hops.getFirst())
                && all.stream().anyMatch(statement -> statement.verb().equals("REVOKE"))
                && all.stream()
                        .allMatch(statement -> statement.verb().equals("REVOKE")
                                ? statement.permissions().stream()
                                                .map(Statement.Permission::grantee)
                                                .distinct()
                                                .count()
                                        == 1
                                : statement.verb().equals("DROP")
                                        || statement.verb().equals("CREATE"));
        return mayFindNothing ? SKIPPED_GRANTS.formatted(hop.from(), terminated(section)) : terminated(section);
    }

    /** Calls each hop's procedure, from the version that was found on. */
    private String calls(SectionId section, Function<Hop, String> procedure) {
        return hops.stream()
                .map(hop -> """
                        IF found_version = '%1$s' THEN
                            SET @msm_step = 'section %3$s of the update from %1$s to %2$s';
                            CALL `%4$s`();
                            SET found_version = '%2$s';
                        END IF;""".formatted(hop.from(), hop.to(), section.number(), procedure.apply(hop))
                        .indent(8))
                .collect(Collectors.joining());
    }

    /** Creates them, calls the last and drops all. A body is not indented, which would change its multi-line strings. */
    private void addProcedures(SectionId id, Map<String, String> procedures) {
        List<String> parts = new ArrayList<>(List.of(templates.use(), "DELIMITER %%"));
        procedures.forEach((name, body) -> parts.add("DROP PROCEDURE IF EXISTS `" + name + "`%%\nCREATE PROCEDURE `"
                + name + "`()\nSQL SECURITY INVOKER\nBEGIN\n" + body + "\nEND%%"));
        parts.add("DELIMITER ;");
        parts.add("CALL `" + List.copyOf(procedures.keySet()).getLast() + "`();");
        parts.add(procedures.keySet().stream()
                .map(name -> "DROP PROCEDURE `" + name + "`;")
                .collect(Collectors.joining("\n")));
        add(id, String.join("\n\n", parts));
    }

    private void addTopLevel(SectionId id, Stream<Section> sections) {
        add(
                id,
                sections.filter(section -> !section.isEmpty())
                        .map(section -> templates.use() + "\n\n" + terminated(section) + "\n\nDELIMITER ;")
                        .collect(Collectors.joining("\n\n")));
    }

    private void add(SectionId id, String body) {
        if (!body.isEmpty()) {
            text.append(id.around(body));
        }
    }

    private Stream<Section> ofRelease(SectionId id) {
        return Stream.of(release.section(id));
    }

    private Stream<Section> ofHops(SectionId id) {
        return hops.stream().map(hop -> project.updateScript(hop).section(id));
    }

    /** People leave out the last delimiter, and here more text follows. */
    private static String terminated(Section section) {
        if (section.isEmpty()) {
            return "";
        }
        String missing = section.sql().missingEnd();
        return section.body() + (missing.isEmpty() ? "" : "\n" + missing);
    }
}
