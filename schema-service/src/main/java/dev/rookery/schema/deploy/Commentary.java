package dev.rookery.schema.deploy;

import dev.rookery.contracts.service.Call;
import dev.rookery.contracts.service.Progress;
import dev.rookery.contracts.util.MessageLevel;
import dev.rookery.transfer.Monitor;
import dev.rookery.transfer.Stage;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** Tells the caller how a deployment is going, and keeps its warnings. Thread-safe. */
final class Commentary implements Monitor {
    private final Call call;
    private final AtomicLong steps = new AtomicLong();
    private final List<String> warnings = new CopyOnWriteArrayList<>();

    Commentary(Call call) {
        this.call = call;
    }

    void step(String what) {
        call.progress().accept(new Progress(steps.incrementAndGet(), null, what));
    }

    void warn(String text) {
        warnings.add(text);
    }

    List<String> warnings() {
        return warnings.stream().distinct().toList();
    }

    @Override
    public void message(MessageLevel level, String text) {
        if (level == MessageLevel.WARNING) {
            warn("Backup: " + text);
        }
    }

    @Override
    public void begin(Stage stage) {
        step("Backup: " + stage.name());
    }
}
