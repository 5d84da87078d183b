package dev.rookery.gateway.http;

import dev.rookery.gateway.audit.FinishedCall;
import io.helidon.http.HeaderNames;
import io.helidon.http.Status;
import io.helidon.webserver.http.ServerResponse;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.Unit;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.function.IntSupplier;

/** What /metrics serves. No label holds anything that a caller chooses, or a user's or connection's name. Thread-safe. */
final class ToolMetrics {
    private static final String TOOL = "tool";

    private final PrometheusRegistry registry = new PrometheusRegistry();
    private final Counter calls = counter("rookery_tool_calls_total", "Tool calls.", TOOL, "outcome");
    private final Counter rows = counter("rookery_tool_rows_total", "Rows and documents in replies.", TOOL);
    private final Counter refusals =
            counter("rookery_http_refusals_total", "Requests turned away before the protocol.", "status");
    private final Histogram durations = Histogram.builder()
            .name("rookery_tool_duration_seconds")
            .help("The time that a tool took.")
            .labelNames(TOOL)
            .classicOnly()
            .classicUpperBounds(0.000_25, 0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60, 300)
            .withoutExemplars()
            .register(registry);

    ToolMetrics(IntSupplier openConnections) {
        GaugeWithCallback.builder()
                .name("rookery_open_connections")
                .help("Connection ids that are open.")
                .callback(gauge -> gauge.call(openConnections.getAsInt()))
                .register(registry);
    }

    void count(FinishedCall call) {
        String tool = call.request().tool();
        calls.labelValues(tool, call.outcome()).inc();
        durations.labelValues(tool).observe(Unit.nanosToSeconds(call.nanos()));
        if (call.trace().rows() >= 0) {
            rows.labelValues(tool).inc(call.trace().rows());
        }
    }

    void refused(Status status) {
        refusals.labelValues(status.codeText()).inc();
    }

    void send(ServerResponse response) throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create().write(text, registry.scrape());
        response.header(HeaderNames.CONTENT_TYPE, PrometheusTextFormatWriter.CONTENT_TYPE)
                .send(text.toByteArray());
    }

    private Counter counter(String name, String help, String... labels) {
        return Counter.builder()
                .name(name)
                .help(help)
                .labelNames(labels)
                .withoutExemplars()
                .register(registry);
    }
}
