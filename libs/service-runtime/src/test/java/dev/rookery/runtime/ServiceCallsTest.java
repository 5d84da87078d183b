package dev.rookery.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.rookery.access.Home;
import dev.rookery.client.LocalHost;
import dev.rookery.client.ServiceClient;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Failure;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.service.Call;
import dev.rookery.contracts.service.Wire;
import dev.rookery.runtime.ProbeApi.Fail;
import dev.rookery.runtime.ProbeApi.Text;
import dev.rookery.runtime.ProbeApi.Values;
import dev.rookery.testing.TestingServices;
import java.math.BigDecimal;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** A call behaves the same in the service host and in a process of its own. */
@ParameterizedClass(name = "separate process: {0}")
@ValueSource(booleans = {false, true})
class ServiceCallsTest {
    private static TestingServices services;
    private static Home home;
    private static ServiceClient client;

    @TempDir
    static Path folders;

    @Parameter
    boolean separate;

    @BeforeParameterizedClassInvocation
    static void start(boolean separate) {
        Path folder = folders.resolve("hömé " + separate);
        services = TestingServices.ofClassPath(folder);
        if (separate) {
            services.runSeparately("probe-service", ProbeService.class, Map.of());
        }
        home = new Home(services.rookery().home());
        System.setProperty(LocalHost.BUILD, folder.resolve("build").toString());
        client = new ServiceClient(home, services.rookery().environment());
        probe().variable(new Text("HOME"));
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        services.close();
    }

    @Test
    void valuesCrossUnchanged() {
        Values values = new Values(
                "\"ü\" \0 🐦".repeat(300_000),
                Path.of("/a b/c:d/../%41"),
                new BigDecimal("1.10000000000000000000001000"));

        assertThat(probe().echo(values)).isEqualTo(values);
        assertThat(probe().variable(new Text("ROOKERY_HOME")))
                .isEqualTo(home.folder().toString());
        assertThat(probe().variable(new Text("NO_SUCH_VARIABLE"))).isNull();
    }

    @Test
    void everyFailureCrossesUnchanged() {
        for (ErrorCode code : ErrorCode.values()) {
            Failure failure = new Failure(code, "Cause\n\"ü\"", "Step.", new Failure.ServerError(1045, "28000"), "/a");

            assertThatThrownBy(() -> probe().fail(new Fail(failure)))
                    .isInstanceOfSatisfying(
                            RookeryException.class, e -> assertThat(e.failure()).isEqualTo(failure));
        }
    }

    @Test
    void aBugIsReportedByRequestIdWithoutItsText() {
        Call call = Call.start();

        assertThatThrownBy(() -> client.of(ProbeApi.class, call).fail(new Fail(null)))
                .hasMessageContaining(call.requestId())
                .hasMessageNotContaining("hunter2");
        assertThat(services.log()).contains("request " + call.requestId() + " failed");
    }

    @Test
    void progressFlowsBackAndCancellationReachesTheService() {
        Cancellation cancellation = new Cancellation();
        List<Long> seen = new ArrayList<>();
        Call call = Call.start(cancellation, progress -> {
            seen.add(progress.done());
            if (seen.size() == 3) {
                cancellation.cancel();
            }
        });

        assertThatThrownBy(() -> client.of(ProbeApi.class, call).work(new Text("undone")))
                .isInstanceOfSatisfying(
                        RookeryException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.CANCELLED));
        assertThat(seen).hasSize(3).isSorted().doesNotHaveDuplicates();
        await().until(() -> Files.exists(home.file("undone")));
    }

    @Test
    void onlyHealthAnswersWithoutTheToken() throws Exception {
        for (String path :
                List.of("/probe/echo", "/metrics", "/openapi", Wire.STATUS, Wire.STOP, "/health/../metrics")) {
            assertThat(http(path, "wrong", null).statusCode()).as(path).isEqualTo(401);
            assertThat(http(path, "", "{}").statusCode()).as(path).isEqualTo(401);
        }
        await().until(() -> http("/health/ready", "", null).statusCode() == 200);
        assertThat(http("/metrics", token(), null).body()).containsPattern("rookery_calls.*/probe/variable");
    }

    @Test
    void anUnknownArgumentOrARelativePathIsRefused() throws Exception {
        assertThat(http("/probe/echo", token(), "{\"text\": \"a\", \"dry_run\": true}")
                        .body())
                .contains("INVALID_ARGUMENT", "dry_run");
        assertThat(http("/probe/echo", token(), "{\"text\": \"a\", \"file\": \"a\"}")
                        .body())
                .contains("INVALID_ARGUMENT", "not absolute");
        assertThat(http("/probe/echo", token(), "{").statusCode()).isEqualTo(400);
        assertThat(http("/probe/nothing", token(), "{}").statusCode()).isEqualTo(404);
    }

    private static ProbeApi probe() {
        return client.of(ProbeApi.class, Call.start());
    }

    private static String token() {
        return home.token(Wire.TOKEN_FILE).reveal();
    }

    private static HttpResponse<String> http(String path, String token, String body) throws Exception {
        URI address = client.configuredAddress("probe-service")
                .orElseGet(() -> new LocalHost(home).running().orElseThrow().uri());
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(address + path));
        if (!token.isEmpty()) {
            request.header("Authorization", "Bearer " + token);
        }
        if (body != null) {
            request.POST(HttpRequest.BodyPublishers.ofString(body));
        }
        try (HttpClient http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        }
    }
}
