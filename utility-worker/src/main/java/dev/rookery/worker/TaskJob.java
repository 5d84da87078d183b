package dev.rookery.worker;

import java.util.function.BiConsumer;
import org.jobrunr.jobs.context.JobContext;
import org.jobrunr.jobs.lambdas.JobRequest;
import org.jobrunr.jobs.lambdas.JobRequestHandler;
import org.jobrunr.server.runner.ThreadLocalJobContext;

/** The JobRunr job of a task. Its arguments are stored in clear and shown on the dashboard, so it has only the id. */
public record TaskJob(String taskId) implements JobRequest {
    @Override
    public Class<Handler> getJobRequestHandler() {
        return Handler.class;
    }

    /** JobRunr finds and calls this by reflection. */
    public static final class Handler implements JobRequestHandler<TaskJob> {
        private final BiConsumer<String, JobContext> runner;

        Handler(BiConsumer<String, JobContext> runner) {
            this.runner = runner;
        }

        @Override
        public void run(TaskJob job) {
            runner.accept(job.taskId(), ThreadLocalJobContext.getJobContext());
        }
    }
}
