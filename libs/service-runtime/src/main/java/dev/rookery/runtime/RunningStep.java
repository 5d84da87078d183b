package dev.rookery.runtime;

import dev.rookery.contracts.Failure;
import dev.rookery.contracts.service.Call;
import dev.rookery.contracts.service.Wire;
import dev.rookery.contracts.util.MessageLevel;
import dev.rookery.contracts.util.TaskSteps;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One step of a task, as the code that carries it out sees it. Thread-safe. */
public final class RunningStep {
    private final TaskSteps.Request request;
    private final Call call;
    private final List<TaskSteps.Note> notes = new ArrayList<>();
    private Supplier<TaskSteps.@Nullable Phase> phase = () -> null;

    /** @param call its cancellation stops the step */
    public RunningStep(TaskSteps.Request request, Call call) {
        this.request = request;
        this.call = call;
    }

    public String taskId() {
        return request.taskId();
    }

    public String name() {
        return request.step();
    }

    public <T> T input(Class<T> type) {
        return Wire.MAPPER.treeToValue(request.input(), type);
    }

    /** What the step before this one returned. */
    public TaskSteps.Outcome soFar() {
        return request.soFar();
    }

    /** It is cancelled with the task, and when the service ends. It has the PATH of whoever started the task. */
    public Call call() {
        return call;
    }

    public synchronized void message(MessageLevel level, String text) {
        notes.add(new TaskSteps.Note(level, text));
    }

    /** Shows as a stage of the task, with {@code current} of {@code total} as its progress. A total of 0 is unknown. */
    public synchronized void begin(String name, TaskSteps.Unit unit, long total, LongSupplier current) {
        phase = () -> new TaskSteps.Phase(name, unit, total, current.getAsLong());
    }

    synchronized TaskSteps.News news(boolean started, TaskSteps.@Nullable Outcome outcome, @Nullable Failure failure) {
        TaskSteps.News news = new TaskSteps.News(started, List.copyOf(notes), phase.get(), outcome, failure);
        notes.clear();
        return news;
    }
}
