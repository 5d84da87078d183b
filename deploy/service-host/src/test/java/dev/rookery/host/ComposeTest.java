package dev.rookery.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.access.Home;
import dev.rookery.client.Operation;
import dev.rookery.client.ServiceClient;
import dev.rookery.gateway.Gateway;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** deploy/compose.yaml, as Compose itself reads it. No container engine is needed. */
class ComposeTest {
    private final JsonNode services = Topology.services(Map.of("COMPOSE_PROFILES", "migrator"));

    @Test
    void theMigratorIsDeployedAndNamedOnlyWithItsProfile() {
        JsonNode plain = Topology.services(Map.of());

        assertThat(plain.at("/migrator-service/profiles/0").asString()).isEqualTo("migrator");
        assertThat(plain.at("/gateway/environment/ROOKERY_MIGRATOR_SERVICE_URL").asString())
                .isEmpty();
    }

    @Test
    void theGatewayFindsEveryServiceAndSharesItsHome() {
        Map<String, String> environment = new HashMap<>();
        services.at("/gateway/environment").forEachEntry((name, value) -> environment.put(name, value.asString("")));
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
    void everyProgramHasTheGatewaysFoldersAHealthCheckAndNoPrivilege() {
        assertThat(services.valueStream()
                        .filter(service -> service.has("build") && service != services.get("first-start")))
                .hasSizeGreaterThan(Gateway.SERVICES.size())
                .allSatisfy(service -> {
                    assertThat(service.get("volumes")).isEqualTo(services.at("/gateway/volumes"));
                    assertThat(service.get("extra_hosts")).isEqualTo(services.at("/gateway/extra_hosts"));
                    assertThat(service.get("user").asString()).isEqualTo("10001:10001");
                    assertThat(service.at("/cap_drop/0").asString()).isEqualTo("ALL");
                    assertThat(service.has("healthcheck")).isTrue();
                });
    }

    @Test
    void onlyTheGatewayAndTheDashboardArePublishedAndOnLoopback() {
        assertThat(services.findValues("ports").stream().flatMap(JsonNode::valueStream))
                .isNotEmpty()
                .allMatch(port -> port.path("host_ip").asString("").equals("127.0.0.1"));
        assertThat(services.propertyNames())
                .filteredOn(name -> services.get(name).has("ports"))
                .containsExactlyInAnyOrder("gateway", "dashboard");
        assertThat(services.at("/sandbox-service/environment/ROOKERY_SANDBOX_HOST")
                        .asString())
                .isEqualTo("sandbox-service");
    }
}
