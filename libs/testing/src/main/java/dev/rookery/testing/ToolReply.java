package dev.rookery.testing;

import tools.jackson.databind.JsonNode;

/** The result of a tool call. */
public record ToolReply(boolean isError, String text, JsonNode json) {
    public static ToolReply of(JsonNode response) {
        if (!response.has("result")) {
            throw new AssertionError("No result in " + response);
        }
        JsonNode result = response.get("result");
        return new ToolReply(
                result.path("isError").asBoolean(false),
                result.at("/content/0/text").asString(),
                result.path("structuredContent"));
    }

    /** The structured content of a call that must have succeeded. */
    public JsonNode ok() {
        if (isError) {
            throw new AssertionError("The call failed: " + text);
        }
        return json;
    }

    /** The text of a call that must have failed. */
    public String error() {
        if (!isError) {
            throw new AssertionError("The call succeeded: " + text);
        }
        return text;
    }
}
