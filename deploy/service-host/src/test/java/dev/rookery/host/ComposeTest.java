package dev.rookery.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.access.Home;
import dev.rookery.client.Operation;
import dev.rookery.client.ServiceClient;
import dev.rookery.contracts.Json;
import dev.rookery.gateway.Gateway;
import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingRookery;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** deploy/compose.yaml, as Compose itself reads it. No container engine is needed. */
class ComposeTest {
    private static JsonNode services;

    @BeforeAll
    static void readWithCompose() {
        TestingRookery.Finished config = TestingRookery.finish(
                new ProcessBuilder(
                        TestPrograms.installed("compose/bin/docker-compose").toString(),
                        "--file",
                        TestPrograms.projectRoot()
                                .resolve("deploy/compose.yaml")
                                .toString(),
                        "config",
                        "--format=json"),
                "");
        assertThat(config.exitCode()).as(config.err()).isZero();
        services = Json.MAPPER.readTree(config.out()).get("services");
    }

    @Test
    void theGatewayFindsEveryServiceAndSharesItsHome() {
        Map<String, String> environment = new HashMap<>();
        services.at("/gateway/environment").forEachEntry((name, value) -> environment.put(name, value.asString()));
        ServiceClient client = new ServiceClient(new Home(Path.of("unused")), environment);

        for (Class<?> contract : Gateway.SERVICES) {
            String name = Operation.serviceName(contract);
            assertThat(client.configuredAddress(name).map(URI::getHost))
                    .as("the gateway's URL for %s", name)
                    .contains(name);
            assertThat(services.path(name).path("volumes")).contains(services.at("/gateway/volumes/0"));
        }
    }

    @Test
    void everyCommandNamesAMainClass() throws ReflectiveOperationException {
        List<String> mainClasses = services.valueStream()
                .flatMap(service -> service.path("command").valueStream())
                .map(JsonNode::asString)
                .filter(word -> word.startsWith("dev.rookery."))
                .toList();

        assertThat(mainClasses).hasSizeGreaterThan(Gateway.SERVICES.size());
        for (String name : mainClasses) {
            Class.forName(name, false, getClass().getClassLoader()).getMethod("main", String[].class);
        }
    }

    @Test
    void portsArePublishedOnLoopbackOnlyAndNoneOfASandbox() {
        assertThat(services.findValues("ports").stream().flatMap(JsonNode::valueStream))
                .isNotEmpty()
                .allMatch(port -> port.path("host_ip").asString("").equals("127.0.0.1"));
        assertThat(services.get("sandbox-service").has("ports")).isFalse();
        assertThat(services.at("/sandbox-service/environment/ROOKERY_SANDBOX_HOST")
                        .asString())
                .isEqualTo("sandbox-service");
    }
}
