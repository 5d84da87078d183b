package dev.rookery.schema.trial;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.msm.RehearsalTools;
import dev.rookery.contracts.rehearsal.Data;
import dev.rookery.contracts.rehearsal.Difference;
import dev.rookery.contracts.rehearsal.StatementReport;
import dev.rookery.contracts.service.Call;
import dev.rookery.rehearsal.clone.Cloner;
import dev.rookery.rehearsal.clone.Original;
import dev.rookery.rehearsal.diff.Schema;
import dev.rookery.rehearsal.diff.SchemaDiff;
import dev.rookery.rehearsal.server.Visit;
import dev.rookery.schema.project.ProjectFiles;
import dev.rookery.sql.script.Script;
import dev.rookery.transfer.dump.Blueprint;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Names;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** db.rehearse: clones, runs the script there, and tells what it did. */
final class Rehearser {
    private static final int SAMPLE_ROWS = 1_000;
    private static final int ALWAYS_LISTED = 100;
    private static final int MOST_LISTED = 300;

    private final Scratch.Lender lender;
    private final ProjectFiles files;
    private final Call call;
    private final List<StatementReport> listed = new ArrayList<>();
    private @Nullable StatementReport unlisted;
    private long statementsRun;

    Rehearser(Scratch.Lender lender, ProjectFiles files, Call call) {
        this.lender = lender;
        this.files = files;
        this.call = call;
    }

    RehearsalTools.Rehearsal run(RehearsalTools.Rehearse request) {
        Script script = request.filePath() != null
                ? Script.ofFile(files.allowed(request.filePath()), files::allowed)
                : Script.ofText(requireNonNull(request.sqlScript()), null, files::allowed);
        Endpoint from =
                Visit.endpoint(lender.profiles(), request.connectionId()).forReading();
        List<String> asked = requireNonNullElse(request.schemas(), List.of());
        Original original = Original.survey(from, asked, call.cancellation());
        // An ALTER may need the room of its table again.
        try (Scratch scratch =
                new Scratch(lender, original.server(), request.data() == Data.ALL ? 2 * original.bytes() : 0, call)) {
            Cloner.Result clone = scratch.fill(new Cloner(from, original, request.data(), SAMPLE_ROWS));
            Map<String, Schema> before = scratch.visit(Rehearser::schemas);
            List<String> brokenBefore = scratch.visit(Rehearser::brokenViews);
            String start = !asked.isEmpty() || original.schemas().size() == 1
                    ? original.schemas().getFirst()
                    : from.uri().schema();
            boolean succeeded = scratch.run(script, start, Duration.ofSeconds(request.timeout()), this::list)
                    .isEmpty();
            if (statementsRun == 0) {
                throw new RookeryException(ErrorCode.INVALID_ARGUMENT, "The script holds no statement.", "Give one.");
            }
            Optional.ofNullable(unlisted).ifPresent(listed::add);
            Map<String, Schema> after = scratch.visit(crew -> {
                endOtherSessions(crew.lead());
                return schemas(crew);
            });
            return new RehearsalTools.Rehearsal(
                    succeeded,
                    scratch.server(),
                    clone.totals().rows(),
                    statementsRun,
                    listed,
                    differences(before, after),
                    scratch.visit(Rehearser::brokenViews).stream()
                            .filter(view -> !brokenBefore.contains(view))
                            .toList(),
                    clone.standIns(),
                    warnings(request.data(), clone, scratch));
        }
    }

    private void list(StatementReport report) {
        statementsRun++;
        boolean telling = report.algorithm() != null || report.warnings() != null;
        unlisted = listed.size() < (telling ? MOST_LISTED : ALWAYS_LISTED) ? null : report;
        if (unlisted == null) {
            listed.add(report);
        }
    }

    private List<String> warnings(Data data, Cloner.Result clone, Scratch scratch) {
        List<String> warnings = new ArrayList<>(scratch.warnings());
        if (data != Data.ALL) {
            warnings.add("The clone lacks rows, so the real run may be slower, or fail on a row that is not here.");
        }
        if (!clone.standIns().isEmpty()) {
            warnings.add(
                    "Protected columns hold stand-ins, so a statement that depends on their values may do otherwise in the real run.");
        }
        if (listed.size() < statementsRun) {
            warnings.add("%d of the %d statements are listed.".formatted(listed.size(), statementsRun));
        }
        return warnings;
    }

    /** The server goes on with a statement that was given up, and its locks would keep the catalogue shut. */
    private static void endOtherSessions(Session session) {
        for (String id : session.column(
                "SELECT ID FROM information_schema.PROCESSLIST WHERE USER = 'root' AND ID <> CONNECTION_ID()")) {
            Crew.kill(session, id);
        }
    }

    private static Map<String, Schema> schemas(Crew crew) {
        return Blueprint.userSchemas(crew.lead()).stream()
                .collect(Collectors.toMap(name -> name, name -> Schema.read(crew, name)));
    }

    private static List<String> brokenViews(Crew crew) {
        Session session = crew.lead();
        return session
                .query(
                        "SELECT TABLE_SCHEMA, TABLE_NAME FROM information_schema.VIEWS WHERE TABLE_SCHEMA NOT IN ('sys', 'mysql')")
                .stream()
                .filter(view -> session.query("CHECK TABLE " + Names.quote(view.text(0), view.text(1))).stream()
                        .anyMatch(finding -> finding.text(2).equalsIgnoreCase("error")))
                .map(view -> view.text(0) + "." + view.text(1))
                .sorted()
                .toList();
    }

    private static Map<String, List<Difference>> differences(Map<String, Schema> before, Map<String, Schema> after) {
        Map<String, List<Difference>> differences = new TreeMap<>();
        Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .forEach(name -> {
                    Schema old = before.get(name);
                    Schema now = after.get(name);
                    List<Difference> found = new ArrayList<>();
                    if (old == null || now == null) {
                        found.add(new Difference(
                                old == null ? Difference.Change.ADDED : Difference.Change.REMOVED,
                                "schema",
                                null,
                                name,
                                null,
                                null,
                                null));
                    }
                    Schema blank = requireNonNullElse(old, now).emptied();
                    // A rename looks like a drop and an addition, so the loss that the diff's own script would cause is
                    // left out.
                    SchemaDiff.between(requireNonNullElse(old, blank), requireNonNullElse(now, blank), false)
                            .differences()
                            .forEach(each -> found.add(new Difference(
                                    each.change(),
                                    each.kind(),
                                    each.table(),
                                    each.name(),
                                    each.from(),
                                    each.to(),
                                    null)));
                    if (!found.isEmpty()) {
                        differences.put(name, found);
                    }
                });
        return differences;
    }
}
