package dev.rookery.bench;

import dev.rookery.testing.ToolReply;
import tools.jackson.databind.JsonNode;

/** An MCP client, on either transport. */
interface Agent {
    /** The arguments are names and values in turn. */
    ToolReply call(String tool, Object... arguments);

    /** Follows a task to its end, and returns its last state. */
    default JsonNode follow(String taskId) {
        JsonNode task = call("util_get_task", "task_id", taskId).ok();
        while (task.get("finished_at").isNull()) {
            task = call(
                            "util_get_task",
                            "task_id",
                            taskId,
                            "since",
                            task.get("next_since").asLong(),
                            "wait_ms",
                            30_000)
                    .ok();
        }
        return task;
    }
}
