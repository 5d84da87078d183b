package dev.rookery.host;

import dev.rookery.access.Home;
import dev.rookery.access.Secret;
import dev.rookery.access.SettingsStore;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.client.HostFiles;
import dev.rookery.client.LocalHost;
import dev.rookery.client.ServiceClient;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.msm.SchemaApi;
import dev.rookery.contracts.msm.SchemaTools;
import dev.rookery.contracts.sandbox.SandboxApi;
import dev.rookery.contracts.sandbox.SandboxTools;
import dev.rookery.contracts.service.Call;
import dev.rookery.contracts.service.Wire;
import dev.rookery.contracts.sql.SqlApi;
import dev.rookery.contracts.sql.SqlTools;
import dev.rookery.contracts.tool.ConnectionRef;
import dev.rookery.contracts.util.TaskState;
import dev.rookery.contracts.util.UtilApi;
import dev.rookery.contracts.util.UtilTools;
import dev.rookery.engines.mariadb.MariaDbConnector;
import dev.rookery.runtime.ServiceHost;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * The run from which the build makes the host's start-up cache: it starts the host in an empty home and makes each
 * service's first calls. They must need no database and no network.
 */
public final class Training {
    private Training() {}

    public static void main(String[] arguments) {
        Home home = Home.fromEnvironment();
        home.token(Wire.TOKEN_FILE);
        ServiceHost.start(new HostFiles(home));
        int exitCode = 1;
        try {
            ServiceClient client = new ServiceClient(home, Map.of());
            sandboxes(home, client.of(SandboxApi.class, Call.start()));
            sql(client.of(SqlApi.class, Call.start()));
            tasks(home, client.of(UtilApi.class, Call.start()));
            schemas(home, client.of(SchemaApi.class, Call.start()));
            exitCode = 0;
        } catch (RuntimeException e) {
            Logger.getLogger(Training.class.getName()).log(Level.SEVERE, "The training run failed", e);
        } finally {
            System.exit(exitCode);
        }
    }

    private static void sandboxes(Home home, SandboxApi sandboxes) {
        sandboxes.listInstances(new SandboxTools.ListInstances(null));
        sandboxes.listAvailableVersions(new SandboxTools.ListAvailableVersions(null));
        // The host's own port is taken, so this deploy ends after its checks, and no database answers the login.
        int port = new LocalHost(home).running().orElseThrow().port();
        ConnectionUri uri = ConnectionUri.parse("root@127.0.0.1:" + port + "?connect-timeout=300");
        ProfileStore profiles = new ProfileStore(home);
        Endpoint endpoint = profiles.endpoint(profiles.putSandbox(uri, Secret.random(), home.file("none")));
        refused(() -> sandboxes.deploy(
                new SandboxTools.Deploy(port, null, null, null, null, false, "0", null, List.of("a=b"), null, 1)));
        refused(() -> MariaDbConnector.connect(endpoint));
    }

    private static void sql(SqlApi sql) {
        String script =
                "CREATE TABLE t (a INT PRIMARY KEY, b TEXT); ALTER TABLE t ADD KEY (b(1));\nSELECT a\nFROM t; SELECT FROM";
        int version = 130_100;
        sql.check(new SqlTools.Check(script, null, null, "", ";", version, 1));
        sql.outline(new SqlTools.Describe(script, null, null, "", ";", version));
        sql.format(new SqlTools.Format(script, null, "", ";", version, 80, "upper", "2"));
    }

    /** The task fails once it has gone as far as the login. */
    private static void tasks(Home home, UtilApi tasks) {
        String id = tasks.copyInstance(new UtilTools.CopyInstance(nowhere(home), nowhere(home), null))
                .taskId();
        TaskState task = tasks.getTask(new UtilTools.GetTask(id, 0, 0));
        while (!task.status().isFinished()) {
            task = tasks.getTask(new UtilTools.GetTask(id, task.nextSince(), 1000));
        }
        tasks.listTasks(new UtilTools.ListTasks());
    }

    /** A folder named sandboxes is the one place in a home that can be allowed. */
    private static void schemas(Home home, SchemaApi schemas) {
        Path parent = home.file("sandboxes");
        parent.toFile().mkdirs();
        new SettingsStore(home).allowPath(parent);
        Path project = Path.of(
                schemas.createProject(new SchemaTools.CreateProject("shop", parent, null, null, true, false, true)));
        schemas.getProjectInformation(new SchemaTools.GetProjectInformation(project));
        schemas.setSection(new SchemaTools.SetSection(
                project.resolve("development/shop_next.sql"), "140", "CREATE TABLE t (a INT);"));
        for (String version : List.of("1.0.0", "1.1.0")) {
            schemas.prepareRelease(new SchemaTools.PrepareRelease(version, null, project, false, false));
            schemas.generateDeploymentScript(new SchemaTools.GenerateDeploymentScript(version, project, false));
        }
        refused(() ->
                schemas.deploySchema(new SchemaTools.DeploySchema(nowhere(home), null, project, false, null, null)));
    }

    /** The profile that leads to the host's own port. */
    private static ConnectionRef nowhere(Home home) {
        return ConnectionRef.named(
                new ProfileStore(home).allowList().profiles().getFirst().name());
    }

    private static void refused(Runnable call) {
        try {
            call.run();
        } catch (RookeryException expected) {
            return;
        }
        throw new IllegalStateException("A call that should have been refused went through");
    }
}
