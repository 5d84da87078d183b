package dev.rookery.worker;

import dev.rookery.access.Home;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.util.MessageLevel;
import dev.rookery.processes.Deadline;
import dev.rookery.runtime.RunningStep;
import dev.rookery.runtime.StepRunner;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.Path;
import java.nio.file.Files;
import java.time.Duration;

/** Each step says its name and counts as a row. The step {@code wait} lasts until the input's file is in the home. */
@ApplicationScoped
@Path("errand")
public class ErrandService implements ErrandApi {
    record Input(String file) {}

    private final Home home;
    private final StepRunner steps;

    @Inject
    ErrandService(Home home, StepRunner steps) {
        this.home = home;
        this.steps = steps;
    }

    @Override
    public News taskStep(Request request) {
        return steps.serve(request, this::carryOut);
    }

    private Outcome carryOut(RunningStep step) {
        step.message(MessageLevel.INFO, "In " + step.name());
        if (step.name().equals("fail")) {
            throw new RookeryException(ErrorCode.TIMED_OUT, "It went wrong.", "Try later.");
        }
        if (step.name().equals("wait")) {
            Cancellation cancellation = step.call().cancellation();
            step.begin("for a file", Unit.ROWS, 8, () -> 2);
            new Deadline(Duration.ofMinutes(2))
                    .await(() -> Files.exists(home.file(step.input(Input.class).file())), cancellation);
        }
        return new Outcome(
                step.soFar().rows() + 1,
                0,
                Json.MAPPER.createObjectNode().put("after", step.name()),
                step.name().equals("last"));
    }
}
