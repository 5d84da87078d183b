package dev.rookery.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.access.Home;
import dev.rookery.access.SettingsStore;
import dev.rookery.contracts.Json;
import dev.rookery.gateway.doctor.Doctor;
import dev.rookery.gateway.doctor.Finding;
import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is wrong. {@link InstallTest} and {@link TopologyTest} run it where all is well. */
class DoctorTest {
    @TempDir
    private Path folder;

    @Test
    void eachFaultIsNamedWithItsFixAndHidesNoOther() throws IOException {
        TestingServer server = TestingServer.shared(TestingServer.Vendor.MARIADB);
        server.execute("CREATE OR REPLACE USER doctor@'%'");
        Home home = new Home(folder.resolve("home"));
        Path gone = Files.createDirectory(folder.resolve("gone"));
        new SettingsStore(home).allowPath(gone);
        Files.delete(gone);
        Files.writeString(home.file("connections.yaml"), """
                version: 1
                connections:
                  - {name: good, url: 'mariadb://doctor@127.0.0.1:%1$d'}
                  - {name: denied, url: 'mariadb://tester@127.0.0.1:%1$d'}
                  - {name: down, url: 'mariadb://doctor@127.0.0.1:%2$d'}
                  - {name: typo, url: 'mariadb://doctor@127.0.0.1:%1$d', raed_only: true}
                """.formatted(server.port(), TestPrograms.freePort()));

        TestingRookery.Finished doctor = TestingRookery.in(home.folder())
                .withVariable("ROOKERY_SQL_SERVICE_URL", "http://127.0.0.1:" + TestPrograms.freePort())
                .run("doctor", "--json");

        assertThat(doctor.exitCode()).as(doctor.err()).isOne();
        Map<String, String> findings = new TreeMap<>();
        Json.MAPPER
                .readTree(doctor.out())
                .forEach(finding -> findings.put(finding.get("subject").asString(), finding.toString()));
        assertThat(findings.get("Connection good")).contains("\"ok\"", "MariaDB");
        assertThat(findings.get("Connection denied")).contains("\"failed\"", "Access denied", "password");
        assertThat(findings.get("Connection down")).contains("\"failed\"", "refused");
        assertThat(findings.get("Connection typo")).contains("\"failed\"", "raed_only", "connections.yaml");
        assertThat(findings.get("Allowed path")).contains("\"failed\"", "--deletePaths=");
        assertThat(findings.get("sql-service")).contains("\"failed\"", "no answer", "same ROOKERY_HOME");
        assertThat(findings.get("utility-worker")).contains("\"failed\"", "launcher");
    }

    @Test
    void aHomeThatIsAFileOrHasDamagedSettingsIsNamed() throws IOException {
        assertThat(failures(Files.createFile(folder.resolve("file")))).containsExactly("Home");

        Files.writeString(folder.resolve("settings.json"), "{");
        assertThat(failures(folder)).contains("Settings");
    }

    private static List<String> failures(Path home) {
        List<Finding> findings = new ArrayList<>();
        new Doctor(new Home(home)).examine(findings::add);
        return findings.stream()
                .filter(finding -> finding.verdict() == Finding.Verdict.FAILED)
                .map(Finding::subject)
                .toList();
    }
}
