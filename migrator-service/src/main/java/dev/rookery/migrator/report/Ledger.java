package dev.rookery.migrator.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.rookery.access.Home;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import dev.rookery.migrator.report.State.Entry;
import dev.rookery.migrator.report.State.Status;
import dev.rookery.migrator.rewrite.Finding;
import dev.rookery.migrator.rewrite.Finding.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The record of one plan or migration in its folder: state.json, report.json and report.md. A plan has no state.json. */
public final class Ledger {
    public static final String STATE = "state.json";
    public static final int BLOCKED = 2;
    public static final int STEP_FAILED = 3;

    private static final String REPORT = "report.json";
    private static final String PAGE = "report.md";

    private final Home folder;
    private final ObjectNode report;
    private final State origin;
    private final Map<String, Entry> steps;

    /** What a ledger begins with. */
    public record Opening(String mode, @Nullable String fingerprint, Path configPath, Map<String, String> stepNames) {}

    private Ledger(Path out, ObjectNode report, State state) {
        folder = new Home(out);
        this.report = report;
        origin = state;
        steps = new LinkedHashMap<>(state.steps());
    }

    /** @param opening without a fingerprint for a plan */
    public static Ledger begin(Path out, Opening opening) {
        Map<String, Entry> steps = new LinkedHashMap<>();
        opening.stepNames()
                .keySet()
                .forEach(id -> steps.put(id, new Entry(Status.PENDING, Json.MAPPER.createObjectNode())));
        State state = new State(
                State.VERSION,
                now(),
                steps,
                opening.mode(),
                opening.fingerprint(),
                false,
                UUID.randomUUID().toString());
        return new Ledger(out, blankReport(state, opening), state);
    }

    /** For a step of a task that {@link #begin} or {@link #reopen} came before. */
    public static Ledger open(Path out) {
        ObjectNode report = readReport(out);
        if (Files.exists(out.resolve(STATE))) {
            return new Ledger(out, report, readState(out));
        }
        Map<String, Entry> steps = new LinkedHashMap<>();
        report.get("steps")
                .forEach(step -> steps.put(
                        step.get("id").asString(),
                        new Entry(
                                Status.valueOf(step.get("status").asString()),
                                step.get("details").asObject())));
        return new Ledger(
                out,
                report,
                new State(
                        State.VERSION,
                        now(),
                        steps,
                        "",
                        null,
                        false,
                        report.get("run_id").asString()));
    }

    /** For a resume. Only the state is needed. */
    public static Ledger reopen(Path out, State state, Opening opening) {
        ObjectNode report;
        try {
            report = readReport(out);
        } catch (RookeryException lost) {
            report = blankReport(state, opening);
        }
        Ledger ledger = new Ledger(out, report, state);
        ledger.steps.values().stream()
                .filter(step -> step.status() == Status.DONE)
                .forEach(step -> step.meta().put("resumed", true));
        ledger.carryOn();
        return ledger;
    }

    public static State readState(Path out) {
        Path file = out.resolve(STATE);
        if (!Files.exists(file)) {
            throw new RookeryException(
                    ErrorCode.NOT_FOUND,
                    out + " holds no " + STATE + ", so there is nothing to resume.",
                    "Give the out_dir of a migrator.run.");
        }
        try {
            State state = Json.MAPPER.treeToValue(readJson(file), State.class);
            boolean whole = state.version() == State.VERSION
                    && state.fingerprint() != null
                    && state.runId() != null
                    && state.steps() != null
                    && state.steps().values().stream()
                            .allMatch(step -> step != null && step.status() != null && step.meta() != null);
            if (whole) {
                return state;
            }
        } catch (JacksonException e) {
            throw unreadable(file);
        }
        throw unreadable(file);
    }

    public static ObjectNode readReport(Path out) {
        return readJson(out.resolve(REPORT));
    }

    /** Takes back a {@link #begin} for which no task could be started. */
    public static void discard(Path out) {
        for (String name : List.of(STATE, REPORT, PAGE)) {
            try {
                Files.deleteIfExists(out.resolve(name));
            } catch (IOException e) {
                throw RookeryException.io("remove", out.resolve(name), e);
            }
        }
    }

    public String runId() {
        return origin.runId();
    }

    public Status status(String step) {
        return entry(step).status();
    }

    /** What the step has recorded, in any attempt. It is saved with the ledger. */
    public ObjectNode meta(String step) {
        return entry(step).meta();
    }

    public List<String> stepsIn(Status status) {
        return steps.keySet().stream().filter(id -> status(id) == status).toList();
    }

    public boolean isSettled() {
        return steps.values().stream().allMatch(step -> step.status().isSettled());
    }

    public boolean hasEnded() {
        return !report.get("finished_at").isNull();
    }

    public void mark(String step, Status status) {
        steps.put(step, new Entry(status, meta(step)));
    }

    public void carryOn() {
        report.putNull("finished_at").put("success", false).putNull("exit_code").put("message", "It is running.");
    }

    /** @param exitCode null if a resume is expected */
    public void end(@Nullable Integer exitCode, String message) {
        report.put("finished_at", now().toString())
                .put("success", exitCode != null && exitCode == 0)
                .put("exit_code", exitCode)
                .put("message", message);
    }

    public void put(String section, Object content) {
        report.set(section, Json.MAPPER.valueToTree(content));
    }

    /** Replaces those of the same names. */
    public void gates(List<Gate> gates) {
        gates.forEach(gate -> replace("gates", gate.name(), Json.MAPPER.valueToTree(gate)));
    }

    public void warn(String name, String text) {
        ObjectNode warning = Json.MAPPER.createObjectNode().put("name", name).put("severity", "MEDIUM");
        warning.putObject("details").put("message", text);
        ArrayNode warnings = report.withArrayProperty("warnings");
        if (warnings.valueStream().noneMatch(warning::equals)) {
            warnings.add(warning);
        }
    }

    public void findings(List<Finding> findings) {
        ObjectNode section = report.putObject("load_failures")
                .put(
                        "count",
                        findings.stream()
                                .filter(finding -> finding.verdict().blocks())
                                .count())
                .put(
                        "sign_off_count",
                        findings.stream()
                                .filter(finding -> finding.verdict() == Verdict.SIGN_OFF)
                                .count())
                .put(
                        "info_count",
                        findings.stream()
                                .filter(finding -> finding.verdict() == Verdict.INFO)
                                .count());
        section.set(
                "by_feature",
                Json.MAPPER.valueToTree(findings.stream()
                        .collect(Collectors.groupingBy(
                                finding -> finding.feature().id(), TreeMap::new, Collectors.counting()))));
        section.set("findings", Json.MAPPER.valueToTree(findings));
    }

    /** The objects that cannot be created, and that no rewrite saves. */
    public List<String> leftOut() {
        return report.at("/load_failures/findings")
                .valueStream()
                .filter(finding -> finding.get("class").asString().equals(Verdict.LOAD_FAIL.name())
                        && !finding.hasNonNull("rewrite"))
                .map(finding -> Json.MAPPER.treeToValue(finding, Finding.class).subject())
                .distinct()
                .toList();
    }

    /** The state comes last, so that it never says more than the report. */
    public void save() {
        Map<String, String> names = new LinkedHashMap<>();
        report.at("/plan/steps")
                .forEach(step ->
                        names.put(step.get("id").asString(), step.get("name").asString()));
        ArrayNode listed = report.putArray("steps");
        steps.forEach((id, step) -> listed.addObject()
                .put("id", id)
                .put("name", names.get(id))
                .put("status", step.status().name())
                .set("details", step.meta()));
        folder.write(REPORT, pretty(report));
        folder.write(PAGE, ReportPage.of(report).getBytes(UTF_8));
        if (origin.fingerprint() != null) {
            folder.write(
                    STATE,
                    pretty(new State(
                            State.VERSION,
                            origin.createdAt(),
                            steps,
                            origin.mode(),
                            origin.fingerprint(),
                            report.get("success").asBoolean(),
                            origin.runId())));
        }
    }

    static Instant now() {
        return Instant.now().truncatedTo(ChronoUnit.MILLIS);
    }

    private Entry entry(String step) {
        return requireNonNull(steps.get(step), step);
    }

    private void replace(String section, String name, JsonNode item) {
        report.withArrayProperty(section)
                .removeIf(old -> old.get("name").asString().equals(name))
                .add(item);
    }

    private static ObjectNode blankReport(State state, Opening opening) {
        ObjectNode report = Json.MAPPER
                .createObjectNode()
                .put("schema_version", 1)
                .put("run_id", state.runId())
                .put("mode", opening.fingerprint() == null ? "plan" : "run")
                .put("config_path", opening.configPath().toString())
                .put("started_at", state.createdAt().toString())
                .putNull("finished_at")
                .put("success", false)
                .putNull("exit_code")
                .put("message", "It has not begun.")
                .putNull("source")
                .putNull("target");
        report.putArray("gates");
        report.putArray("warnings");
        report.putObject("inventory");
        ArrayNode planned = report.putObject("plan").put("mode", opening.mode()).putArray("steps");
        opening.stepNames()
                .forEach((id, name) -> planned.addObject().put("id", id).put("name", name));
        report.putArray("steps");
        return report.putNull("load_failures").putNull("users").putNull("validation");
    }

    private static byte[] pretty(Object content) {
        return Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsBytes(content);
    }

    private static ObjectNode readJson(Path file) {
        try {
            if (Json.MAPPER.readTree(Files.readAllBytes(file)) instanceof ObjectNode object) {
                return object;
            }
            throw unreadable(file);
        } catch (JacksonException e) {
            throw unreadable(file);
        } catch (IOException e) {
            throw RookeryException.io("read", file, e);
        }
    }

    private static RookeryException unreadable(Path file) {
        return new RookeryException(
                ErrorCode.BAD_CONFIGURATION,
                file + " is damaged, or was not written by this version of Rookery.",
                "Start a new migration with migrator.run.");
    }
}
