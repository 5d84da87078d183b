package dev.rookery.schema.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.Home;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Failure;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.msm.SchemaApi.Noted;
import dev.rookery.contracts.service.Call;
import dev.rookery.schema.project.DeploymentScript;
import dev.rookery.schema.project.Placeholders;
import dev.rookery.schema.project.Project;
import dev.rookery.schema.project.SchemaName;
import dev.rookery.schema.script.Version;
import dev.rookery.schema.script.VersionView;
import dev.rookery.sql.script.Script;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Names;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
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
    private final Journal journal;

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
        journal = new Journal(home, "deployment-" + md5(endpoint.uri().address() + "/" + schemaName) + ".json");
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
            lock(schema.session(), schemaLock());
            return new Noted<>(deploy(schema), commentary.warnings());
        }
    }

    private String deploy(LiveSchema schema) {
        // The server goes on with the statement of a service that was killed.
        lock(schema.session(), scriptLock());
        schema.session().execute("DO RELEASE_LOCK(" + Names.literal(scriptLock()) + ")");
        LiveSchema.State before = schema.read();
        Version target = script.version();
        Optional<Version> current = startingVersion(schema, before);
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

        Optional<Stop> stop = runScript(schema);
        if (stop.isPresent()) {
            Failure cause = stop.get().cause();
            String outcome = recover(schema, before, stop.get().onlyPrepared(), backup, entry);
            throw new RookeryException(new Failure(
                    cause.code(),
                    cause.problem(),
                    String.join(" ", outcome, String.join(" ", commentary.warnings()))
                            .strip(),
                    cause.serverError(),
                    null));
        }
        finish(backup);
        return current.map(old -> "The schema %s was upgraded from version %s to %s.".formatted(schema, old, target))
                .orElseGet(() -> "The schema %s was created at version %s.".formatted(schema, target));
    }

    /** Empty where the schema is to be created. */
    private Optional<Version> startingVersion(LiveSchema schema, LiveSchema.State state) {
        Optional<Journal.Entry> unfinished = journal.read();
        boolean halfRestored = unfinished
                .filter(entry -> entry.restoring() && entry.hasBackup())
                .isPresent();
        if (state.isBlank() && !halfRestored) {
            return Optional.empty();
        }
        if (state.isBlank() || state.isAt(Version.IN_PROGRESS)) {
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
                    repair(schema, unfinished));
        }
        Version current = state.version()
                .orElseThrow(() -> new RookeryException(
                        ErrorCode.CONFLICT,
                        "The schema %s is not managed: it has objects, but no view %s."
                                .formatted(schema, VersionView.NAME),
                        "Deploy elsewhere or, if it equals a release, say which in that schema: "
                                + markAs("<major>, <minor>, <patch>")));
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
            throw new RookeryException(
                    e.failure().at("Nothing was deployed, as there is no backup to fall back on"), e);
        }
    }

    private record Stop(Failure cause, boolean onlyPrepared) {}

    private Optional<Stop> runScript(LiveSchema schema) {
        boolean onlyPrepared = true;
        try (Crew crew = crew(call.cancellation())) {
            Session session = crew.open();
            lock(session, scriptLock());
            ScriptRun run = new ScriptRun(session, script.name(), commentary, call.cancellation());
            Optional<Failure> failure = run.run(statements);
            onlyPrepared = run.onlyPrepared();
            if (failure.isPresent()) {
                return Optional.of(new Stop(failure.get(), onlyPrepared));
            }
            if (!schema.read().isAt(script.version())) {
                throw new RookeryException(
                        ErrorCode.CONFLICT,
                        "%s ran to its end, but did not set the version to %s."
                                .formatted(script.name(), script.version()),
                        "");
            }
            return Optional.empty();
        } catch (RookeryException e) {
            return Optional.of(new Stop(e.failure(), onlyPrepared));
        }
    }

    /** Undoes what can be undone, and says how the schema is left. */
    private String recover(
            LiveSchema schema,
            LiveSchema.State before,
            boolean onlyPrepared,
            @Nullable Backup backup,
            Journal.Entry entry) {
        Journal.Entry last = entry;
        try {
            commentary.step("Cleaning up");
            // Its lock goes when the script's session has stopped and rolled back.
            if (!Crew.lock(schema.session(), scriptLock(), Session.LOCK_WAIT_SECONDS)) {
                throw new RookeryException(
                        ErrorCode.TIMED_OUT, "The server is still running the script's last statement.", "");
            }
            if (!before.exists()) {
                schema.drop();
                finish(backup);
                return "The schema %s, which this call had created, was dropped.".formatted(schema);
            }
            LiveSchema.State now = schema.read();
            if (before.isBlank() || (onlyPrepared && now.version().equals(before.version()))) {
                Set<Object> earlier = Set.copyOf(before.objects());
                schema.dropObjects(object -> !earlier.contains(object)
                        && (before.isBlank() || object.name().startsWith("msm_")));
                finish(backup);
                return "The schema %s is as it was before, %s."
                        .formatted(schema, before.isBlank() ? "empty" : "at " + entry.from());
            }
            if (backup == null) {
                return "There was no backup, so the schema %s is left as it is, at %s. %s"
                        .formatted(
                                schema,
                                now.version().map(Version::toString).orElse("no version"),
                                repair(schema, Optional.of(entry)));
            }
            last = entry.whileRestoring();
            journal.write(last);
            backup.restore();
            finish(backup);
            return "The schema %s was restored to %s from the backup. What was written to it since the backup is lost; changes to roles and grants stay."
                    .formatted(schema, entry.from());
        } catch (RookeryException e) {
            return "Cleaning up failed too, so the schema %s may be half-deployed: %s. %s"
                    .formatted(
                            schema, e.failure().problem().replaceFirst("\\.$", ""), repair(schema, Optional.of(last)));
        }
    }

    private void finish(@Nullable Backup backup) {
        journal.clear();
        if (backup != null) {
            backup.delete();
        }
    }

    private String repair(LiveSchema schema, Optional<Journal.Entry> unfinished) {
        if (unfinished.filter(Journal.Entry::hasBackup).isPresent()) {
            return "The backup is kept in %s. To go back to it, move it to an allowed folder, run DROP SCHEMA %s, and load it with util.load_dump."
                    .formatted(unfinished.get().backup(), schema);
        }
        if (unfinished.filter(entry -> entry.from() == null).isPresent()) {
            return "Run DROP SCHEMA %s, then deploy again.".formatted(schema);
        }
        return "Restore it from a dump of your own, or bring its tables to one release by hand and say which in that schema: "
                + markAs(unfinished
                        .map(Journal.Entry::from)
                        .orElse("<major>.<minor>.<patch>")
                        .replace(".", ", "))
                + " Then deploy again.";
    }

    private static String markAs(String numbers) {
        return VersionView.create(Version.IN_PROGRESS).replace('\n', ' ').replace("0, 0, 0", numbers) + ";";
    }

    /** The name that MariaDB Shell uses, so that the two keep each other out. */
    private String schemaLock() {
        return "MSM_METADATA_LOCK_" + md5(schemaName);
    }

    private String scriptLock() {
        return "rookery:msm:" + md5(schemaName);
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
        return new Crew(
                endpoint, "m", new Attempt(Call.newId(), home.folder(), commentary, cancellation, Duration.ZERO, ""));
    }

    private static String md5(String text) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest(text.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
