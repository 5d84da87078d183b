package dev.rookery.migrator.report;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** report.md: report.json for a person, with what needs a decision first. */
final class ReportPage {
    private static final List<Map.Entry<String, String>> FINDINGS = List.of(
            Map.entry("LOAD_FAIL", "Cannot be created"),
            Map.entry("RUNTIME_FAIL", "Will fail when used"),
            Map.entry("SIGN_OFF", "Behaves differently"),
            Map.entry("INFO", "Rewritten to the same effect"));

    private final StringBuilder page = new StringBuilder();

    private ReportPage() {}

    static String of(JsonNode report) {
        ReportPage writer = new ReportPage();
        writer.summary(report);
        writer.decisions(report);
        writer.accounts(report.path("users"));
        writer.table(
                "Validation",
                report.path("validation").valueStream(),
                List.of("Table", "Source rows", "Target rows", "Source checksum", "Target checksum", "Result"),
                table -> List.of(
                        text(table, "schema") + "." + text(table, "table"),
                        text(table, "source_rows"),
                        text(table, "target_rows"),
                        text(table, "source_checksum"),
                        text(table, "target_checksum"),
                        table.get("match").asBoolean() ? "equal" : "DIFFERENT"));
        writer.table(
                "Gates",
                report.path("gates").valueStream(),
                List.of("Gate", "Status"),
                gate -> List.of(text(gate, "name"), text(gate, "status")));
        return writer.page.toString();
    }

    private void summary(JsonNode report) {
        boolean plan = text(report, "mode").equals("plan");
        String outcome = report.get("success").asBoolean()
                ? plan ? "ready to run" : "succeeded"
                : report.get("exit_code").isNull() ? "unfinished" : plan ? "blocked" : "failed";
        page.append("# %s %s: %s\n\n%s\n\n"
                .formatted(
                        plan ? "Plan for" : "Migration",
                        report.at("/plan/mode").asString(),
                        outcome,
                        escaped(text(report, "message"))));
        for (String side : List.of("Source", "Target")) {
            JsonNode server = report.path(side.toLowerCase(Locale.ROOT));
            if (server.isObject()) {
                item(
                        side,
                        "%s %s at %s:%s"
                                .formatted(
                                        text(server, "type"),
                                        text(server, "version"),
                                        text(server, "host"),
                                        text(server, "port")));
            }
        }
        item(
                "Objects",
                report.get("inventory")
                        .propertyStream()
                        .map(count -> count.getKey() + " " + count.getValue())
                        .collect(Collectors.joining(", ")));
        item("Started", text(report, "started_at"));
        item("Ended", text(report, "finished_at"));
        table(
                "Steps",
                report.get("steps").valueStream(),
                List.of("Step", "What it does", "Status", "Seconds", "Note"),
                step -> List.of(
                        text(step, "id"),
                        text(step, "name"),
                        text(step, "status"),
                        text(step.get("details"), "seconds"),
                        text(step.get("details"), "message")));
    }

    private void decisions(JsonNode report) {
        table(
                "Failed gates",
                report.get("gates")
                        .valueStream()
                        .filter(gate -> text(gate, "status").equals("FAIL")),
                List.of("Gate", "Why"),
                gate -> List.of(
                        text(gate, "name"),
                        gate.at("/details/failures")
                                .valueStream()
                                .map(JsonNode::asString)
                                .collect(Collectors.joining(" "))));
        table(
                "Warnings",
                report.get("warnings").valueStream(),
                List.of("Step", "Warning"),
                warning -> List.of(text(warning, "name"), text(warning.get("details"), "message")));
        FINDINGS.forEach(kind -> table(
                kind.getValue() + " (" + kind.getKey() + ")",
                report.at("/load_failures/findings")
                        .valueStream()
                        .filter(finding -> text(finding, "class").equals(kind.getKey())),
                List.of("Feature", "Schema", "Object", "Finding", "Rewrite"),
                finding -> List.of(
                        text(finding, "feature"),
                        text(finding, "schema"),
                        text(finding, "object_type") + " " + text(finding, "object_name"),
                        text(finding, "detail"),
                        text(finding, "rewrite"))));
    }

    private void accounts(JsonNode users) {
        Function<JsonNode, List<String>> entry = account -> List.of(text(account, "account"), text(account, "note"));
        table("Accounts that failed", users.path("failed").valueStream(), List.of("Account", "Why"), entry);
        table(
                "Accounts that need a new password",
                users.path("locked").valueStream(),
                List.of("Account", "Why"),
                entry);
        table("Accounts left out", users.path("skipped").valueStream(), List.of("Account", "Why"), entry);
        table(
                "Grants left out",
                users.path("grants_dropped").valueStream(),
                List.of("Account", "Grant", "Why"),
                grant -> List.of(text(grant, "account"), text(grant, "grant"), text(grant, "reason")));
        table(
                "Accounts with their password",
                users.path("preserved").valueStream(),
                List.of("Account"),
                account -> List.of(account.asString()));
        table("Roles", users.path("roles").valueStream(), List.of("Role"), role -> List.of(role.asString()));
    }

    private void item(String name, String value) {
        if (!value.isEmpty()) {
            page.append("- %s: %s\n".formatted(name, escaped(value)));
        }
    }

    /** Writes nothing for no rows. */
    private void table(
            String title, Stream<JsonNode> items, List<String> columns, Function<JsonNode, List<String>> cells) {
        String rows = items.map(cells).map(ReportPage::row).collect(Collectors.joining());
        if (!rows.isEmpty()) {
            page.append("\n## %s\n\n%s%s|\n%s".formatted(title, row(columns), "|---".repeat(columns.size()), rows));
        }
    }

    private static String row(List<String> cells) {
        return cells.stream().map(ReportPage::escaped).collect(Collectors.joining(" | ", "| ", " |\n"));
    }

    private static String text(JsonNode node, String field) {
        return node.hasNonNull(field) ? node.get(field).asString() : "";
    }

    /** Names come from the source, and must stay text. An underscore inside a word is no emphasis. */
    private static String escaped(String text) {
        return text.replaceAll("[\\\\`*\\[<|&~#]|(?<![\\p{Alnum}])_", "\\\\$0").replaceAll("\\s*\\R\\s*", " ");
    }
}
