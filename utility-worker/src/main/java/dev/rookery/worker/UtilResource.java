package dev.rookery.worker;

import dev.rookery.contracts.tool.ConnectionRef;
import dev.rookery.contracts.util.TaskState;
import dev.rookery.contracts.util.TaskSteps;
import dev.rookery.contracts.util.UtilApi;
import dev.rookery.contracts.util.UtilTools;
import dev.rookery.runtime.CurrentCall;
import dev.rookery.worker.TaskSpec.Kind;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.Path;
import java.util.List;

/** The REST edge of the {@link Worker}. */
@ApplicationScoped
@Path(UtilApi.PATH)
public class UtilResource implements UtilApi {
    private final WorkerLifecycle service;

    @Inject
    UtilResource(WorkerLifecycle service) {
        this.service = service;
    }

    @Override
    public Started dumpInstance(UtilTools.DumpInstance request) {
        return submit(new TaskSpec(
                Kind.DUMP_INSTANCE,
                party(request.connectionId()),
                null,
                List.of(),
                List.of(),
                request.outputUrl(),
                request.options()));
    }

    @Override
    public Started dumpSchemas(UtilTools.DumpSchemas request) {
        return submit(new TaskSpec(
                Kind.DUMP_SCHEMAS,
                party(request.connectionId()),
                null,
                request.schemas(),
                List.of(),
                request.outputUrl(),
                request.options()));
    }

    @Override
    public Started dumpTables(UtilTools.DumpTables request) {
        return submit(new TaskSpec(
                Kind.DUMP_TABLES,
                party(request.connectionId()),
                null,
                List.of(request.schema()),
                request.tables(),
                request.outputUrl(),
                request.options()));
    }

    @Override
    public Started loadDump(UtilTools.LoadDump request) {
        return submit(new TaskSpec(
                Kind.LOAD_DUMP,
                party(request.connectionId()),
                null,
                List.of(),
                List.of(),
                request.url(),
                request.options()));
    }

    @Override
    public Started copyInstance(UtilTools.CopyInstance request) {
        return submit(new TaskSpec(
                Kind.COPY_INSTANCE,
                party(request.connectionId()),
                party(request.targetConnectionId()),
                List.of(),
                List.of(),
                null,
                request.options()));
    }

    @Override
    public Started copySchemas(UtilTools.CopySchemas request) {
        return submit(new TaskSpec(
                Kind.COPY_SCHEMAS,
                party(request.connectionId()),
                party(request.targetConnectionId()),
                request.schemas(),
                List.of(),
                null,
                request.options()));
    }

    @Override
    public Started copyTables(UtilTools.CopyTables request) {
        return submit(new TaskSpec(
                Kind.COPY_TABLES,
                party(request.connectionId()),
                party(request.targetConnectionId()),
                List.of(request.schema()),
                request.tables(),
                null,
                request.options()));
    }

    @Override
    public Started exportTable(UtilTools.ExportTable request) {
        return submit(new TaskSpec(
                Kind.EXPORT_TABLE,
                party(request.connectionId()),
                null,
                List.of(),
                List.of(request.table()),
                request.outputUrl(),
                request.options()));
    }

    @Override
    public Started importTable(UtilTools.ImportTable request) {
        return submit(new TaskSpec(
                Kind.IMPORT_TABLE,
                party(request.connectionId()),
                null,
                List.of(),
                List.of(),
                null,
                request.options(),
                request.urls(),
                null));
    }

    @Override
    public TaskState getTask(UtilTools.GetTask request) {
        return service.worker().follow(request, CurrentCall.get().cancellation());
    }

    @Override
    public List<TaskState> listTasks(UtilTools.ListTasks request) {
        return service.worker().list();
    }

    @Override
    public TaskState cancelTask(UtilTools.CancelTask request) {
        return service.worker().cancel(request.taskId());
    }

    @Override
    public Started startTask(TaskSteps.Plan request) {
        return service.worker()
                .submit(ServiceTask.spec(request, CurrentCall.get().searchPath()));
    }

    @Override
    public DashboardAddress dashboard(OpenDashboard request) {
        return service.dashboard();
    }

    /** Planning makes every check, so a call that is refused leaves no task behind. */
    private Started submit(TaskSpec given) {
        TaskSpec spec = service.planner().withoutSecrets(given, CurrentCall.credentials());
        service.planner().plan(spec);
        return service.worker().submit(spec);
    }

    private TaskSpec.Party party(ConnectionRef connection) {
        return service.planner().party(connection);
    }
}
