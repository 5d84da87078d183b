package dev.rookery.host;

import dev.rookery.testing.TestPrograms;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** On a Docker engine, as a project of its own. */
final class ContainerTopology implements Topology {
    private final Map<String, Object> variables;

    ContainerTopology(Map<String, ?> given) {
        variables = new HashMap<>(given);
        variables.put(
                "COMPOSE_PROJECT_NAME",
                "rookery-test-" + ProcessHandle.current().pid());
        variables.put("ROOKERY_PORT", TestPrograms.freePort());
        variables.put("ROOKERY_DASHBOARD_PORT", TestPrograms.freePort());
        try {
            compose("up", "--build", "--wait", "--scale=utility-worker=" + WORKERS);
        } catch (AssertionError notUp) {
            close();
            throw notUp;
        }
    }

    @Override
    public URI published(String service) {
        return URI.create("http://127.0.0.1:"
                + Topology.services(variables)
                        .at("/" + service + "/ports/0/published")
                        .asString());
    }

    @Override
    public String inGateway(String... command) {
        return compose(Stream.concat(Stream.of("exec", "-T", "gateway"), Stream.of(command))
                .toArray(String[]::new));
    }

    @Override
    public void close() {
        compose("down", "--volumes", "--rmi=local");
    }

    private String compose(String... arguments) {
        return Checkout.output(Topology.compose(variables, arguments));
    }
}
