package dev.rookery.bench;

import dev.rookery.testing.ToolReply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** What the soak's clients met. A failure is in order only during an outage, or just after one. Thread-safe. */
final class SoakLog {
    /** A connection that the outage broke shows it on its next use, and each client calls several times a second. */
    private static final Duration AFTERMATH = Duration.ofSeconds(10);

    private final Map<String, Samples> times = new TreeMap<>();
    private final Map<String, Integer> failures = new TreeMap<>();
    private final Map<String, Integer> tasks = new TreeMap<>();
    private final List<String> faults = new ArrayList<>();
    private boolean down;
    private long calmSince = System.nanoTime();

    synchronized void outage(boolean begins) {
        down = begins;
        calmSince = System.nanoTime() + AFTERMATH.toNanos();
    }

    synchronized void call(String tool, long start, ToolReply reply, boolean right) {
        times.computeIfAbsent(tool, name -> new Samples()).add(System.nanoTime() - start);
        if (!right) {
            fault("A wrong answer from " + tool + ": " + reply.text());
        }
        if (reply.isError()) {
            failures.merge(tool, 1, Integer::sum);
            if (!metOutage(start) || reply.text().contains("unexpectedly")) {
                fault(tool + " failed without cause: " + reply.text());
            }
        }
    }

    synchronized void task(JsonNode state, long start, boolean hasAllRows) {
        String status = state.get("status").asString();
        boolean resumed = state.get("messages").toString().contains("carries on");
        tasks.merge(status + (resumed ? " after a resume" : ""), 1, Integer::sum);
        // A task outlives its worker, so only the database's outage may fail it.
        boolean lostDatabase = state.path("error").asString("").matches("(?s).*(was lost|Cannot connect).*");
        if (status.equals("completed") ? !hasAllRows : !(metOutage(start) && lostDatabase)) {
            fault("A task ended wrongly: " + state);
        }
    }

    synchronized void fault(String description) {
        faults.add(description);
    }

    /** Prints the figures, and fails if there was a fault. */
    synchronized void conclude() {
        System.out.println();
        Report.header(List.of("Tool", "Calls", "Failed in an outage", "Median", "Longest"));
        times.forEach((tool, samples) -> Report.row(List.of(
                tool,
                "%,d".formatted(samples.count()),
                "%,d".formatted(failures.getOrDefault(tool, 0)),
                Report.millis(samples.medianMillis()),
                Report.millis(samples.longestMillis()))));
        System.out.printf("%nTasks: %s. Faults: %d.%n", tasks, faults.size());
        if (!faults.isEmpty()) {
            throw new IllegalStateException(
                    String.join("\n", faults.stream().distinct().limit(20).toList()));
        }
    }

    private boolean metOutage(long start) {
        return down || start - calmSince < 0;
    }
}
