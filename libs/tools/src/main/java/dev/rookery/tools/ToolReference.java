package dev.rookery.tools;

import dev.rookery.contracts.tool.Effect;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** The manual's tool reference, written from the declarations. */
public final class ToolReference {
    private ToolReference() {}

    public static String markdown(List<ToolDefinition<?>> tools) {
        StringBuilder page = new StringBuilder("""
                # Tool reference

                <!-- Generated from the tool declarations by `./rookery tools > docs/tools.md`. Do not edit. -->

                Tools are listed with an underscore (`db_connect`), and a call may also use a dot or a hyphen.
                An argument that is `null` counts as left out.
                """);
        for (ToolDefinition<?> tool : tools) {
            page.append("\n## %s\n\n%s\n\n%s\n"
                    .formatted(
                            tool.name(),
                            tool.declaration().doc(),
                            effect(tool.declaration().effect())));
            if (!tool.arguments().isEmpty()) {
                page.append("\n| Argument | Type | Default | Meaning |\n|---|---|---|---|\n");
                tool.arguments().forEach(argument -> page.append(row(argument)));
            }
        }
        return page.toString();
    }

    private static String effect(Effect effect) {
        String kind = effect.readOnly() ? "read-only" : effect.destructive() ? "may lose data" : "loses no data";
        return "Effect: %s%s%s."
                .formatted(
                        kind,
                        effect.idempotent() ? ", safe to repeat" : "",
                        effect.openWorld() ? ", may use the network" : "");
    }

    private static String row(Argument argument) {
        JsonNode schema = argument.schema();
        String type = schema.has("enum") || schema.has("maximum")
                ? argument.type().expectation()
                : schema.get("type").asString();
        String fallback = schema.has("default")
                ? "`" + schema.get("default").asString() + "`"
                : argument.required() ? "required" : "";
        return "| `%s` | %s | %s | %s |\n"
                .formatted(
                        argument.name(), type, fallback, argument.doc().value().replace("|", "\\|"));
    }
}
