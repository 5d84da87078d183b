package dev.rookery.gateway.cli;

import dev.rookery.access.Home;
import dev.rookery.access.profile.Profile;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.client.LocalHost;
import dev.rookery.client.Operation;
import dev.rookery.client.ServiceClient;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.service.Wire;
import dev.rookery.gateway.Gateway;
import dev.rookery.processes.SandboxFolder;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Looks, and starts nothing. */
@Command(description = "Shows what runs: the service host, services of their own, and sandboxes.")
final class StatusCommand implements Runnable {
    @Option(names = "--json", description = "Prints JSON.")
    private boolean json;

    @Spec
    private CommandSpec spec;

    /** @param serviceHost null when none runs */
    record Report(String home, @Nullable Host serviceHost, List<Separate> services, List<Sandbox> sandboxes) {}

    record Host(
            long pid,
            String url,
            boolean answering,
            boolean thisBuild,
            List<String> services,
            List<String> busyWith,
            String log) {}

    record Separate(String name, String url, boolean answering) {}

    record Sandbox(String uri, String folder, @Nullable Long pid) {}

    @Override
    public void run() {
        Home home = Home.fromEnvironment();
        ServiceClient client = new ServiceClient(home);
        Report report = new Report(
                home.folder().toString(), host(new LocalHost(home), client), separate(client), sandboxes(home));
        PrintWriter out = spec.commandLine().getOut();
        if (json) {
            out.println(Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(report));
        } else {
            print(report, out);
        }
    }

    private static @Nullable Host host(LocalHost local, ServiceClient client) {
        return local.running()
                .map(address -> {
                    Optional<Wire.Status> status = client.status(address.uri());
                    return new Host(
                            address.pid(),
                            address.uri().toString(),
                            status.isPresent(),
                            local.isOfThisBuild(address),
                            status.map(Wire.Status::services).orElse(List.of()),
                            status.map(Wire.Status::busyWith).orElse(List.of()),
                            local.log().toString());
                })
                .orElse(null);
    }

    private static List<Separate> separate(ServiceClient client) {
        return Gateway.SERVICES.stream()
                .map(Operation::serviceName)
                .flatMap(name -> client.configuredAddress(name).stream()
                        .map(url -> new Separate(
                                name, url.toString(), client.status(url).isPresent())))
                .toList();
    }

    /** Found through their connections, so that those outside the default folder show too. */
    private static List<Sandbox> sandboxes(Home home) {
        List<Sandbox> sandboxes = new ArrayList<>();
        for (Profile profile : new ProfileStore(home).allowList().profiles()) {
            Path folder = profile.sandbox();
            if (folder != null && Files.isDirectory(folder)) {
                Long pid = new SandboxFolder(folder)
                        .server()
                        .map(ProcessHandle::pid)
                        .orElse(null);
                sandboxes.add(new Sandbox(profile.uri().toString(), folder.toString(), pid));
            }
        }
        return sandboxes;
    }

    private static void print(Report report, PrintWriter out) {
        out.println("Home: " + report.home());
        Host host = report.serviceHost();
        if (host == null) {
            out.println("Service host: not running. The first call that needs it starts it.");
        } else {
            out.printf(
                    "Service host: pid %d at %s%s%n",
                    host.pid(), host.url(), host.thisBuild() ? "" : ", of another build");
            if (host.answering()) {
                out.println("  Services: " + String.join(", ", host.services()));
                out.println(
                        host.busyWith().isEmpty() ? "  Idle" : "  Busy with: " + String.join(", ", host.busyWith()));
            } else {
                out.println("  It does not answer. `rookery stop` ends it.");
            }
            out.println("  Log: " + host.log());
        }
        for (Separate service : report.services()) {
            out.printf(
                    "%s: %s at %s%n",
                    service.name(), service.answering() ? "answers" : "does not answer", service.url());
        }
        // A service of its own may run its sandboxes where this process cannot see them.
        String absent = report.services().isEmpty() ? "stopped" : "no process here";
        for (Sandbox sandbox : report.sandboxes()) {
            out.printf(
                    "Sandbox %s: %s, in %s%n",
                    sandbox.uri(), sandbox.pid() == null ? absent : "pid " + sandbox.pid(), sandbox.folder());
        }
    }
}
