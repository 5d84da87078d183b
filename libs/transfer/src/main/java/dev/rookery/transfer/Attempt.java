package dev.rookery.transfer;

import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.util.MessageLevel;
import java.nio.file.Path;
import java.time.Duration;

/**
 * One try at a transfer. A try with the same id and folder, in any process, carries on where this one stopped.
 *
 * @param id at most 40 letters, digits and dashes; it names the locks by which a successor finds this try's sessions
 * @param stateFolder exists, is private to the id, and is the caller's to remove once no try will follow
 * @param grace how long running statements may go on after a cancel or a failure
 * @param prefix put before each message
 */
public record Attempt(
        String id, Path stateFolder, Monitor monitor, Cancellation cancellation, Duration grace, String prefix) {
    public Attempt(String id, Path stateFolder, Monitor monitor, Cancellation cancellation) {
        this(id, stateFolder, monitor, cancellation, Duration.ofSeconds(30), "");
    }

    public Attempt prefixed(String text) {
        return new Attempt(id, stateFolder, monitor, cancellation, grace, text);
    }

    public Stage begin(String name) {
        return begin(name, Stage.Unit.STEPS, 0);
    }

    public Stage begin(String name, Stage.Unit unit, long total) {
        cancellation.throwIfCancelled();
        Stage stage = new Stage(name, unit, total);
        monitor.begin(stage);
        return stage;
    }

    public void info(String text) {
        monitor.message(MessageLevel.INFO, prefix + text);
    }

    public void note(String text) {
        monitor.message(MessageLevel.NOTE, prefix + text);
    }

    public void warn(String text) {
        monitor.message(MessageLevel.WARNING, prefix + text);
    }
}
