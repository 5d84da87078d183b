package dev.rookery.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.rookery.access.Home;
import dev.rookery.access.PathGuard;
import dev.rookery.access.RemoteGuard;
import dev.rookery.access.SettingsStore;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.contracts.tool.ConnectionRef;
import dev.rookery.contracts.util.MessageLevel;
import dev.rookery.contracts.util.TaskState;
import dev.rookery.contracts.util.TaskStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TaskStoreTest {
    private static final TaskSpec SPEC = new TaskSpec(
            TaskSpec.Kind.COPY_INSTANCE,
            new TaskSpec.Party(ConnectionRef.named("a"), "a"),
            new TaskSpec.Party(ConnectionRef.named("b"), "b"),
            List.of(),
            List.of(),
            null,
            null);

    private Home home;
    private StoreDatabase database;
    private TaskStore store;

    @BeforeEach
    void open(@TempDir Path folder) {
        home = new Home(folder);
        database = StoreDatabase.open(home, new SettingsStore(home));
        store = new TaskStore(database);
    }

    @AfterEach
    void close() {
        database.close();
    }

    @Test
    void onlyTheLatestAttemptWritesAndAnEndNeverChanges() {
        StoredTask pending = add();
        StoredTask first = store.claim(pending).orElseThrow();
        assertThat(store.claim(pending)).isEmpty();
        StoredTask second = store.claim(first).orElseThrow();

        assertThat(store.save(first, TaskStatus.COMPLETED, StoredTask.Report.NONE, List.of()))
                .isFalse();
        assertThat(store.save(second, TaskStatus.FAILED, StoredTask.Report.NONE, List.of()))
                .isTrue();
        assertThat(store.save(second, TaskStatus.COMPLETED, StoredTask.Report.NONE, List.of()))
                .isFalse();
        store.requestCancel(second.id());
        assertThat(store.find(second.id()))
                .get()
                .extracting(StoredTask::status, StoredTask::cancelRequested)
                .containsExactly(TaskStatus.FAILED, false);
    }

    @Test
    void theLastTwoThousandMessagesAreKept() {
        StoredTask task = add();
        List<TaskState.Message> some =
                Collections.nCopies(1100, new TaskState.Message(0, Instant.EPOCH, MessageLevel.INFO, "é😀"));
        store.save(task, TaskStatus.RUNNING, StoredTask.Report.NONE, some);
        store.save(task, TaskStatus.RUNNING, StoredTask.Report.NONE, some);

        StoredTask now = store.find(task.id()).orElseThrow();
        TaskState state = now.state(store.messages(now, 50), 50);
        assertThat(state.messages())
                .hasSize(2000)
                .first()
                .isEqualTo(new TaskState.Message(201, Instant.EPOCH, MessageLevel.INFO, "é😀"));
        assertThat(List.of(state.messagesDropped(), state.nextSince())).containsExactly(150L, 2200L);
    }

    @Test
    void finishedTasksAreKeptForAnHourAndAHundredAtMost() {
        StoredTask unfinished = add();
        IntStream.range(0, 102)
                .forEach(i -> store.save(add(), TaskStatus.COMPLETED, StoredTask.Report.NONE, List.of()));

        assertThat(store.purge(Instant.now())).hasSize(2);
        assertThat(store.purge(Instant.now().plus(Duration.ofMinutes(61)))).hasSize(100);
        assertThat(store.all()).extracting(StoredTask::id).containsExactly(unfinished.id());
    }

    @Test
    void aFailedReadGivesItsConnectionBack() throws SQLException {
        try (Connection connection = database.pool().getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("DROP TABLE rookery_tasks");
        }

        assertThatThrownBy(store::all).hasMessageContaining("The task store failed");

        assertThat(database.pool().getHikariPoolMXBean().getActiveConnections()).isZero();
    }

    @Test
    void aTaskWhoseFolderCannotBeMadeFails() throws IOException {
        SettingsStore settings = new SettingsStore(home);
        Places places = new Places(home, new PathGuard(home, settings), new RemoteGuard(settings));
        String id = add().id();
        // Nor does a stray file keep the worker from starting.
        Files.createFile(Files.createDirectory(home.file("tasks")).resolve(id));
        try (Worker worker = new Worker(home, settings, database, new Planner(home, new ProfileStore(home), places))) {
            new Jobs(database, home, (task, job) -> {}).enqueue(id, SPEC);
            worker.start();

            await().atMost(Duration.ofMinutes(1)).until(() -> store.unfinished().isEmpty());

            assertThat(store.find(id).orElseThrow().report().error()).contains("create", id);
        }
    }

    private StoredTask add() {
        String id = UUID.randomUUID().toString();
        store.add(id, SPEC, 4);
        return store.find(id).orElseThrow();
    }
}
