package dev.rookery.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rookery.testing.RunningProgram;
import dev.rookery.testing.TestingServer;
import dev.rookery.testing.TestingServices;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Without a container engine. Each container is a process with its image's jars and the file's command, environment
 * and health check. It listens on a loopback address of its own, which a hosts file names, and a volume is a folder.
 */
final class ProcessTopology implements Topology {
    private static final String HOME = "/var/lib/rookery";

    private final Path folder;
    private final JsonNode services;
    private final Path build = Checkout.build();
    private final TestingServer taskStore = TestingServer.shared(TestingServer.Vendor.MARIADB);
    private final List<Container> containers = new ArrayList<>();
    private final List<RunningProgram> running = new ArrayList<>();

    private record Container(String name, JsonNode definition, String address) {}

    ProcessTopology(Path folder, Map<String, ?> variables) throws IOException {
        this.folder = folder;
        services = Topology.services(variables);
        long pid = ProcessHandle.current().pid();
        services.forEachEntry((name, definition) -> {
            for (int i = 0; i < (name.equals("utility-worker") ? WORKERS : 1); i++) {
                String address = "127.%d.%d.%d".formatted(1 + pid / 250 % 250, pid % 250, containers.size() + 1);
                containers.add(new Container(name, definition, definition.has("image") ? "127.0.0.1" : address));
            }
        });
        List<String> hosts = new ArrayList<>(List.of("127.0.0.1 localhost"));
        services.at("/gateway/extra_hosts")
                .forEach(host -> hosts.add("127.0.0.1 " + host.asString().replace("=host-gateway", "")));
        containers.forEach(container -> hosts.add(container.address + " " + container.name));
        Files.write(folder.resolve("hosts"), hosts);
        Checkout.script(
                folder.resolve("bin/rookery"), "exec " + java("mcp-gateway") + " dev.rookery.gateway.cli.Main \"$@\"");
        try {
            up();
        } catch (IOException | RuntimeException | AssertionError notUp) {
            close();
            throw notUp;
        }
    }

    private void up() throws IOException {
        Container firstStart = container("first-start");
        Checkout.output(
                inside(firstStart, Stream.concat(words(firstStart, "/entrypoint"), words(firstStart, "/command"))));
        createTaskStore(container("task-store"));

        List<Container> programs = containers.stream()
                .filter(container -> container.definition.has("build") && container != firstStart)
                .toList();
        for (Container container : programs) {
            String module = container.definition.at("/build/args/MODULE").asString();
            Stream<String> entrypoint = Stream.of("sh", "-c", "exec " + java(module) + " \"$@\"", "sh");
            running.add(new RunningProgram(inside(container, Stream.concat(entrypoint, words(container, "/command")))));
        }
        for (int i = 0; i < programs.size(); i++) {
            Container container = programs.get(i);
            RunningProgram program = running.get(i);
            ProcessBuilder check =
                    inside(container, words(container, "/healthcheck/test").skip(1));
            await().atMost(Duration.ofMinutes(3))
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(300))
                    .until(() -> !program.process().isAlive()
                            || Checkout.finish(check).exitCode() == 0);
            assertThat(program.process().isAlive())
                    .as("%s: %s", container.name, program.log())
                    .isTrue();
        }
    }

    /** As the MariaDB image does from these variables. */
    private void createTaskStore(Container store) throws IOException {
        Map<String, String> variables = inside(store, Stream.of("true")).environment();
        String password = Files.readString(Path.of(variables.get("MARIADB_PASSWORD_FILE")))
                .strip();
        taskStore.execute(
                "CREATE SCHEMA " + variables.get("MARIADB_DATABASE"),
                "GRANT ALL ON %s.* TO %s IDENTIFIED BY '%s'"
                        .formatted(variables.get("MARIADB_DATABASE"), variables.get("MARIADB_USER"), password));
    }

    @Override
    public URI published(String service) {
        return URI.create(
                "http://%s:%s".formatted(container(service).address, services.at("/" + service + "/ports/0/target")));
    }

    @Override
    public String inGateway(String... command) {
        return Checkout.output(inside(container("gateway"), Stream.of(command)));
    }

    @Override
    public void close() {
        running.forEach(program -> program.process().destroyForcibly());
        running.forEach(RunningProgram::close);
        new TestingServices(folder).close();
    }

    private Container container(String name) {
        return containers.stream()
                .filter(container -> container.name.equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static Stream<String> words(Container container, String pointer) {
        return container.definition.at(pointer).valueStream().map(JsonNode::asString);
    }

    /** The start of a shell command. */
    private String java(String module) throws IOException {
        String classPath = Files.readAllLines(build.resolve("programs/" + module + ".jars")).stream()
                .map(jar -> build.resolve("lib").resolve(jar).toString())
                .collect(Collectors.joining(":"));
        return "'%s/bin/java' '@%s' -XX:TieredStopAtLevel=1 '-Djdk.net.hosts.file=%s' -cp '%s'"
                .formatted(
                        System.getProperty("java.home"),
                        build.resolve("programs/" + module + ".options"),
                        folder.resolve("hosts"),
                        classPath);
    }

    private ProcessBuilder inside(Container container, Stream<String> command) {
        // env, since it looks the program up on the new PATH.
        ProcessBuilder process =
                new ProcessBuilder(Stream.concat(Stream.of("env"), command.map(word -> local(container, word)))
                        .toList());
        Map<String, String> environment = process.environment();
        environment.clear();
        environment.put("ROOKERY_HOME", local(container, HOME));
        environment.put("LC_ALL", "C.UTF-8");
        environment.put(
                "PATH",
                folder.resolve("bin") + ":" + Checkout.ROOT.resolve("deploy/image") + ":/usr/sbin:/usr/bin:/bin");
        container
                .definition
                .path("environment")
                .propertyStream()
                .filter(variable -> !variable.getValue().isNull())
                .forEach(variable -> environment.put(
                        variable.getKey(), local(container, variable.getValue().asString())));
        return process;
    }

    /** A word of the file, with its paths and addresses as they are here. */
    private String local(Container container, String word) {
        for (JsonNode volume : container.definition.path("volumes")) {
            String target = volume.get("target").asString();
            if (volume.get("type").asString().equals("volume") && word.startsWith(target)) {
                Path here = folder.resolve(volume.get("source").asString());
                here.toFile().mkdirs();
                return here + word.substring(target.length());
            }
        }
        // A sandbox's server is no JVM, and reads no hosts file of ours.
        return word.equals("sandbox-service")
                ? container.address
                : word.replace("0.0.0.0", container.address)
                        .replace("task-store:3306", "task-store:" + taskStore.port());
    }
}
