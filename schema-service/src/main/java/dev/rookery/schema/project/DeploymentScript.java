package dev.rookery.schema.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.Version;
import dev.rookery.contracts.msm.SchemaApi.Noted;
import dev.rookery.schema.script.SectionId;
import dev.rookery.schema.script.SectionedScript;
import dev.rookery.schema.script.Statement;
import dev.rookery.transfer.sql.Names;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** A release's create-or-upgrade script, known to match the files that it was made from. */
public final class DeploymentScript {
    private static final String INPUTS = "-- MSM-INPUTS ";
    private static final Pattern INPUTS_LINE = Pattern.compile("(?m)^" + INPUTS + "(\\S*+)");
    private static final String GENERATE_AGAIN =
            "Generate it again: msm.generate_deployment_script with overwrite_existing.";

    private final Project project;
    private final Version version;
    private final SectionedScript script;
    /** Scripts of other tools do not say what they were made from. */
    private final boolean statesInputs;

    private DeploymentScript(Project project, Version version) {
        this.project = project;
        this.version = version;
        script = project.files().expandedScript(project.deploymentFile(version));
        Optional<String> stated = INPUTS_LINE
                .matcher(script.section(SectionId.DEPLOYMENT).body())
                .results()
                .map(line -> line.group(1))
                .findFirst();
        statesInputs = stated.isPresent();
        if (stated.isPresent() && !stated.get().equals(inputs(project, version, project.versionScript(version)))) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "%s is stale: its version script or an update script has changed since it was generated."
                            .formatted(script.name()),
                    GENERATE_AGAIN);
        }
        if (!statesInputs) {
            new ReleaseChecks.Findings(SchemaChecks.errorsIn(script, new Statements(project)), List.of())
                    .requirePassed("Nothing was deployed. Correct this, then generate the script again.");
        }
    }

    /** @param wanted null for the highest that has a script */
    public static DeploymentScript open(Project project, @Nullable Version wanted) {
        List<Version> deployable = project.deployable();
        if (wanted == null ? deployable.isEmpty() : !deployable.contains(wanted)) {
            throw new RookeryException(
                    ErrorCode.NOT_FOUND,
                    "The project has no deployment script" + (wanted == null ? "." : " for " + wanted + "."),
                    "Make one with msm.generate_deployment_script"
                            + (deployable.isEmpty() ? "." : ", or name one of " + Names.list(deployable) + "."));
        }
        return new DeploymentScript(project, wanted == null ? deployable.getLast() : wanted);
    }

    /** Returns the script's path. */
    public static Noted<String> generate(Project project, Version version, boolean overwrite) {
        Path file = project.deploymentFile(version);
        if (project.files().exists(file) && !overwrite) {
            throw new RookeryException(
                    ErrorCode.CONFLICT, file + " exists.", "Set overwrite_existing to generate it again.");
        }
        ReleaseChecks checks = new ReleaseChecks(project, version);
        List<String> warnings =
                checks.ofAllHops().requirePassed("No script was written. Correct this, then generate again.");
        SectionedScript release = checks.targetScript();
        project.files()
                .write(Map.of(
                        file,
                        new DeploymentText(project, version, release)
                                .write(INPUTS + inputs(project, version, release))));
        return new Noted<>(file.toString(), warnings);
    }

    public Version version() {
        return version;
    }

    public String name() {
        return script.name();
    }

    /** With its placeholders. */
    public String text() {
        return script.plainText();
    }

    /** Refuses an upgrade that would stamp the new version without making the changes on the way to it. */
    public void checkUpgradeFrom(Version current) {
        List<Hop> way = project.hopsTo(version).stream()
                .dropWhile(hop -> !hop.from().equals(current))
                .toList();
        if (way.isEmpty()) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "The schema is at %s, which is not a release of this project.".formatted(current),
                    "Use the project that deployed it. This one has " + Names.list(project.releases()) + ".");
        }
        if (statesInputs) {
            return;
        }
        new ReleaseChecks(project, version)
                .ofTableChanges(way)
                .requirePassed("Nothing was deployed. Correct this, then generate the script again.");
        List<Statement> tableStep = new Statements(project).of(script.section(SectionId.CREATE_OR_UPDATE));
        for (Hop hop : way) {
            Optional<Statement> procedure = tableStep.stream()
                    .filter(statement -> statement
                            .subjectsOf("CREATE")
                            .contains(new Statement.Subject("PROCEDURE", hop.updateProcedure())))
                    .findFirst();
            boolean filled =
                    !project.updateScript(hop).section(SectionId.TABLE_CHANGES).isEmpty();
            if (procedure.isEmpty() || (filled && procedure.get().hasEmptyBody())) {
                throw new RookeryException(
                        ErrorCode.CONFLICT,
                        "%s is stale: it lacks the update from %s to %s."
                                .formatted(script.name(), hop.from(), hop.to()),
                        GENERATE_AGAIN);
            }
        }
    }

    /** The same on any machine: line ends and byte-order marks do not count. */
    private static String inputs(Project project, Version version, SectionedScript release) {
        MessageDigest digest = DigestUtils.getSha256Digest();
        Stream.concat(
                        Stream.of(project.settings().schemaName().text(), version.toString(), release.plainText()),
                        project.hopsTo(version).stream()
                                .flatMap(hop -> Stream.of(
                                        hop.toString(),
                                        project.updateScript(hop).plainText())))
                .forEach(part -> {
                    digest.update(part.getBytes(UTF_8));
                    digest.update((byte) 0);
                });
        return HexFormat.of().formatHex(digest.digest());
    }
}
