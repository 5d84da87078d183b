package dev.rookery.contracts.util;

import dev.rookery.contracts.service.Service;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.List;

/** Dumps, loads, copies, exports and imports, as tasks that outlive their caller and their worker. */
@Service("utility-worker")
@Path(UtilApi.PATH)
public interface UtilApi {
    String PATH = "util";

    record Started(String taskId, TaskStatus status) {}

    record OpenDashboard() {}

    /** @param passwordFile holds the password; it is in the home */
    record DashboardAddress(String url, String user, String passwordFile) {}

    @POST
    @Path("dump_instance")
    Started dumpInstance(UtilTools.DumpInstance request);

    @POST
    @Path("dump_schemas")
    Started dumpSchemas(UtilTools.DumpSchemas request);

    @POST
    @Path("dump_tables")
    Started dumpTables(UtilTools.DumpTables request);

    @POST
    @Path("load_dump")
    Started loadDump(UtilTools.LoadDump request);

    @POST
    @Path("copy_instance")
    Started copyInstance(UtilTools.CopyInstance request);

    @POST
    @Path("copy_schemas")
    Started copySchemas(UtilTools.CopySchemas request);

    @POST
    @Path("copy_tables")
    Started copyTables(UtilTools.CopyTables request);

    @POST
    @Path("export_table")
    Started exportTable(UtilTools.ExportTable request);

    @POST
    @Path("import_table")
    Started importTable(UtilTools.ImportTable request);

    @POST
    @Path("get_task")
    TaskState getTask(UtilTools.GetTask request);

    @POST
    @Path("list_tasks")
    List<TaskState> listTasks(UtilTools.ListTasks request);

    @POST
    @Path("cancel_task")
    TaskState cancelTask(UtilTools.CancelTask request);

    /** Starts a task whose steps another service carries out. It is no tool: that service's own tool calls it. */
    @POST
    @Path("start_task")
    Started startTask(TaskSteps.Plan request);

    /** Starts the operator's dashboard if it is not running. It is no tool: agents have no business there. */
    @POST
    @Path("dashboard")
    DashboardAddress dashboard(OpenDashboard request);
}
