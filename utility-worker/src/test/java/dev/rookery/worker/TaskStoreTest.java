package dev.rookery.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.access.Home;
import dev.rookery.access.SettingsStore;
import dev.rookery.contracts.tool.ConnectionRef;
import dev.rookery.contracts.util.MessageLevel;
import dev.rookery.contracts.util.TaskState;
import dev.rookery.contracts.util.TaskStatus;
import java.nio.file.Path;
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
            null,
            List.of(),
            List.of(),
            null,
            null);

    private StoreDatabase database;
    private TaskStore store;

    @BeforeEach
    void open(@TempDir Path folder) {
        Home home = new Home(folder);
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

    private StoredTask add() {
        String id = UUID.randomUUID().toString();
        store.add(id, SPEC, 4);
        return store.find(id).orElseThrow();
    }
}
