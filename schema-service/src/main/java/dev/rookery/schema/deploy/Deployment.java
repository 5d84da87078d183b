package dev.rookery.schema.deploy;

import dev.rookery.access.Home;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Failure;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.Version;
import dev.rookery.contracts.msm.SchemaApi.Noted;
import dev.rookery.contracts.service.Call;
import dev.rookery.schema.project.DeploymentScript;
import dev.rookery.schema.project.Placeholders;
import dev.rookery.schema.project.Project;
import dev.rookery.schema.project.SchemaName;
import dev.rookery.schema.script.VersionView;
import dev.rookery.schema.script.Versions;
import dev.rookery.sql.script.Script;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Names;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One deployment. A first session holds the lock, reads the schema's state and cleans up; a second runs the script,
 * and can be killed without losing the lock.
 */
public final class Deployment {
    private final Project project;
    private final Endpoint endpoint;
    private final Options options;
    private final Home home;
    private final Call call;
    private final Commentary commentary;
    private final DeploymentScript script;
    private final Script statements;
    private final String schemaName;

    /**
     * @param version null for the highest that has a script
     * @param backups an allowed folder for the dump; null for no backup
     */
    public record Options(
            @Nullable Version version,
            @Nullable Path backups,
            @Nullable JsonNode substitutions) {}

    /** Makes every check that needs no server. */
    public Deployment(Project project, Endpoint endpoint, Options options, Home home, Call call) {
        if (endpoint.readOnly()) {
            throw new RookeryException(
                    ErrorCode.READ_ONLY,
                    "The connection to " + endpoint.uri() + " is read-only, so nothing can be deployed through it.",
                    "Use a connection that takes writes.");
        }
        if (!endpoint.mask().isEmpty()) {
            throw new RookeryException(
                    ErrorCode.CONNECTION_NOT_ALLOWED,
                    "The connection to " + endpoint.uri()
                            + " is masked, and a deployment could copy or rename its protected columns.",
                    "Have the user deploy it: with a plain client, or from a home such as CI's in which the connection has no mask.");
        }
        this.project = project;
        this.endpoint = endpoint;
        this.options = options;
        this.home = home;
        this.call = call;
        commentary = new Commentary(call);
        script = DeploymentScript.open(project, options.version());
        Placeholders values = project.settings().placeholders(options.substitutions());
        schemaName =
                new SchemaName(values.applyTo(project.settings().schemaName().text())).text();
        statements = Script.ofText(values.applyTo(script.text()), null, project.files()::allowed);
    }

    public Noted<String> run() {
        List<Version> releases = project.releases();
        if (options.version() == null
                && !releases.isEmpty()
                && releases.getLast().isAfter(script.version())) {
            commentary.warn("The newer release %s has no deployment script yet.".formatted(releases.getLast()));
        }
        try (Crew crew = crew(new Cancellation())) {
            LiveSchema schema = new LiveSchema(crew.open(), schemaName);
            LiveSchema.State before = lockAndRead(schema);
            // An address does not tell servers apart: there are tunnels, and several names for one.
            String server = schema.session().value("SELECT CONCAT_WS(':', @@hostname, @@port, @@datadir)");
            Journal journal =
                    new Journal(home, "deployment-" + DigestUtils.md5Hex(server + "/" + schemaName) + ".json");
            return new Noted<>(deploy(schema, before, journal), commentary.warnings());
        }
    }

    private LiveSchema.State lockAndRead(LiveSchema schema) {
        lock(schema.session(), schemaLock());
        // The server goes on with the statement of a service that was killed.
        lock(schema.session(), scriptLock());
        try {
            schema.session().execute("DO RELEASE_LOCK(" + Names.literal(scriptLock()) + ")");
            return schema.read();
        } catch (RookeryException e) {
            throw e.code() == ErrorCode.CONFLICT
                    ? e
                    : advised(
                            e.failure().at("Cannot read " + schema),
                            "Nothing was deployed. Remove the cause, then deploy again.");
        }
    }

    private String deploy(LiveSchema schema, LiveSchema.State before, Journal journal) {
        Version target = script.version();
        Optional<Version> current = startingVersion(schema, before, journal.read());
        if (before.isAt(target)) {
            journal.clear();
            return "The schema %s is already at version %s: no changes.".formatted(schema, target);
        }
        current.ifPresent(script::checkUpgradeFrom);
        Backup backup = current.isEmpty() ? null : backUp(schema, before, current.get());
        Journal.Entry entry = new Journal.Entry(
                current.map(Version::toString).orElse(null),
                target.toString(),
                Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(),
                backup == null ? null : backup.folder().toString());
        journal.write(entry);

        Recovery recovery = new Recovery(schema, before, backup, journal, entry);
        Optional<ScriptRun.Stop> stop = runScript();
        if (stop.isPresent()) {
            commentary.step("Cleaning up");
            String outcome = recovery.after(stop.get(), scriptLock());
            throw advised(stop.get().cause(), (outcome + " " + String.join(" ", commentary.warnings())).strip());
        }
        recovery.discard();
        return current.map(old -> "The schema %s was upgraded from version %s to %s.".formatted(schema, old, target))
                .orElseGet(() -> "The schema %s was created at version %s.".formatted(schema, target));
    }

    /** Empty where the schema is to be created. */
    private Optional<Version> startingVersion(
            LiveSchema schema, LiveSchema.State state, Optional<Journal.Entry> unfinished) {
        // An upgrade or a restore that broke off may have dropped every table.
        boolean emptied = state.isAt(Versions.IN_PROGRESS)
                && unfinished.map(Journal.Entry::from).isPresent();
        if (state.isBlank() && !emptied) {
            return Optional.empty();
        }
        if (state.isAt(Versions.IN_PROGRESS)) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "The schema %s is half-deployed (version 0.0.0). %s"
                            .formatted(
                                    schema,
                                    unfinished
                                            .map(entry -> entry + " and broke off"
                                                    + (entry.restoring()
                                                            ? " while the backup was being restored."
                                                            : "."))
                                            .orElse("A deployment broke off, or a client is running its script now.")),
                    // The note knows nothing of deployments from other homes.
                    (unfinished.isPresent() ? "What follows holds only if nobody has deployed it since. " : "")
                            + Recovery.advice(schema, unfinished));
        }
        Version current = state.version()
                .orElseThrow(() -> new RookeryException(
                        ErrorCode.CONFLICT,
                        "The schema %s is not managed: it has objects, but no view %s."
                                .formatted(schema, VersionView.NAME),
                        "Deploy elsewhere or, if it equals a release, say which in that schema: "
                                + Recovery.markAs("<major>, <minor>, <patch>")));
        if (current.isAfter(script.version())) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "The schema %s is at %s, which is newer than %s, and there is no downgrade."
                            .formatted(schema, current, script.version()),
                    "Release the way back as a higher version.");
        }
        return Optional.of(current);
    }

    private @Nullable Backup backUp(LiveSchema schema, LiveSchema.State before, Version current) {
        Path backups = options.backups();
        if (backups == null) {
            return null;
        }
        try {
            return Backup.take(
                    endpoint,
                    schema,
                    before,
                    backups.resolve(project.settings().fileName() + "_backup_" + current),
                    commentary,
                    call.cancellation());
        } catch (RookeryException e) {
            call.cancellation().throwIfCancelled();
            throw advised(
                    e.failure().at("Nothing was deployed, as the backup failed or could not be loaded back"),
                    e.failure().advice() + " Or deploy without backup.");
        }
    }

    private Optional<ScriptRun.Stop> runScript() {
        try (Crew crew = crew(call.cancellation())) {
            Session session = crew.open();
            lock(session, scriptLock());
            return new ScriptRun(new LiveSchema(session, schemaName), script, commentary, call.cancellation())
                    .run(statements);
        } catch (RookeryException notStarted) {
            return Optional.of(new ScriptRun.Stop(notStarted.failure(), true, false));
        }
    }

    /** The advice of a transfer speaks of tasks and options, which a deployment does not have. */
    private static RookeryException advised(Failure cause, String advice) {
        return new RookeryException(new Failure(cause.code(), cause.problem(), advice, cause.serverError(), null));
    }

    /** The name that MariaDB Shell uses, so that the two keep each other out. */
    private String schemaLock() {
        return "MSM_METADATA_LOCK_" + DigestUtils.md5Hex(schemaName);
    }

    private String scriptLock() {
        return "rookery:msm:" + DigestUtils.md5Hex(schemaName);
    }

    private void lock(Session session, String name) {
        if (!Crew.lock(session, name, 1)) {
            String holder = session.value("SELECT IS_USED_LOCK(" + Names.literal(name) + ")");
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "Another deployment of %s is running%s.%s"
                            .formatted(
                                    Names.quote(schemaName),
                                    holder.isEmpty() ? "" : ", on the server's connection " + holder,
                                    name.equals(scriptLock())
                                            ? " Its service has ended, and the server is finishing its last statement."
                                            : ""),
                    "Nothing was changed. Wait for it to end, then call again.");
        }
    }

    private Crew crew(Cancellation cancellation) {
        return Crew.ofOnlyAttempt(
                endpoint, "m", new Attempt(Call.newId(), home.folder(), commentary, cancellation, Duration.ZERO, ""));
    }
}
