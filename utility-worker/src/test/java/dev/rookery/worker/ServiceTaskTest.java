package dev.rookery.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rookery.access.Home;
import dev.rookery.client.ServiceClient;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.service.Call;
import dev.rookery.contracts.util.TaskSteps;
import dev.rookery.contracts.util.UtilApi;
import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestingServices;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Tasks whose steps another service carries out, as an agent sees them. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ServiceTaskTest {
    private TestingServices services;
    private StdioClient agent;
    private Home home;

    @BeforeAll
    void start(@TempDir Path folder) {
        services = TestingServices.ofClassPath(folder);
        agent = services.rookery().stdio();
        home = new Home(services.rookery().home());
        agent.call("util_list_tasks").ok();
    }

    @AfterAll
    void stop() {
        agent.close();
        services.close();
    }

    @Test
    void showsProgressAndAfterACrashRepeatsOnlyTheStepThatWasRunning() {
        String id = startTask("go", "first", "wait", "last", "never");
        JsonNode waiting = awaitWaiting(id);
        assertThat(waiting.get("kind").asString()).isEqualTo("errand_run");
        assertThat(waiting.get("title").asString()).isEqualTo("Run an errand");
        assertThat(waiting.at("/progress/percent").asDouble()).isEqualTo(25);

        services.hosts().forEach(ProcessHandle::destroyForcibly);
        await().until(() -> services.hosts().isEmpty());
        home.write("go", new byte[0]);

        JsonNode done = awaitEnd(id, "completed");
        assertThat(said(done)).containsExactly("In first", "In wait", "In wait", "In last");
        assertThat(done.at("/result/rows").asInt()).isEqualTo(3);
        assertThat(done.at("/result/details/after").asString()).isEqualTo("last");
    }

    @Test
    void cancelStopsTheStepAndCleansUp() {
        String id = startTask("absent", "wait", "never");
        awaitWaiting(id);

        agent.call("util_cancel_task", "task_id", id).ok();

        assertThat(said(awaitEnd(id, "cancelled"))).containsExactly("In wait", "In tidy");
    }

    @Test
    void failedStepIsNotRepeatedAndFailsTheTask() {
        JsonNode failed = awaitEnd(startTask("absent", "fail", "never"), "failed");

        assertThat(said(failed)).containsExactly("In fail", "In tidy");
        assertThat(failed.get("stage").asString()).isEqualTo("fail");
        assertThat(failed.get("error").asString()).isEqualTo("It went wrong. Try later.");
    }

    private String startTask(String file, String... steps) {
        return new ServiceClient(home)
                .of(UtilApi.class, Call.start())
                .startTask(new TaskSteps.Plan(
                        ErrandApi.class.getName(),
                        "errand_run",
                        "Run an errand",
                        "source",
                        List.of(steps),
                        "tidy",
                        Json.MAPPER.valueToTree(new ErrandService.Input(file))))
                .taskId();
    }

    private JsonNode awaitWaiting(String id) {
        return awaitTask(id, task -> task.get("stage").asString("").equals("wait: for a file"));
    }

    private JsonNode awaitEnd(String id, String status) {
        JsonNode task = awaitTask(id, state -> false);
        assertThat(task.get("status").asString()).as(task.toString()).isEqualTo(status);
        return task;
    }

    private JsonNode awaitTask(String id, Predicate<JsonNode> condition) {
        return await().atMost(Duration.ofMinutes(2))
                .pollInSameThread()
                .until(
                        () -> agent.call("util_get_task", "task_id", id).ok(),
                        task -> condition.test(task) || !task.get("finished_at").isNull());
    }

    private static List<String> said(JsonNode task) {
        return task.get("messages")
                .valueStream()
                .map(message -> message.get("text").asString())
                .filter(text -> text.startsWith("In "))
                .toList();
    }
}
