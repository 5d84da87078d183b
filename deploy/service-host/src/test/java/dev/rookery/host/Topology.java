package dev.rookery.host;

import dev.rookery.contracts.Json;
import dev.rookery.testing.TestPrograms;
import java.net.URI;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** deploy/compose.yaml, up and healthy, with every profile and three workers. */
interface Topology extends AutoCloseable {
    int WORKERS = 3;

    /** Where a published service is reached from this machine. */
    URI published(String service);

    /** Runs a command in the gateway's container, and returns its output. */
    String inGateway(String... command);

    @Override
    void close();

    static ProcessBuilder compose(Map<String, ?> variables, String... arguments) {
        Stream<Object> start = Stream.of(
                TestPrograms.installed("compose/bin/docker-compose"),
                "--file=" + Checkout.ROOT.resolve("deploy/compose.yaml"),
                "--profile=*");
        ProcessBuilder compose =
                Checkout.command(Stream.concat(start, Stream.of(arguments)).toArray());
        // The file passes these on, and the developer's own are no part of a test.
        compose.environment().keySet().removeIf(name -> name.matches("(ROOKERY|AWS|AZURE)_.*"));
        return Checkout.with(variables, compose);
    }

    /** The services, as Compose itself reads them. */
    static JsonNode services(Map<String, ?> variables) {
        return Json.MAPPER
                .readTree(Checkout.output(compose(variables, "config", "--format=json")))
                .get("services");
    }
}
