package dev.rookery.gateway.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.rookery.access.Home;
import dev.rookery.access.SettingsStore;
import dev.rookery.testing.TestPrograms;
import dev.rookery.tools.Caller;
import dev.rookery.tools.PlainText;
import dev.rookery.tools.ToolResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuditLogTest {
    private static final Caller TENANT =
            new Caller("t", "192.0.2.1", false, () -> true, new Caller.Login("api-key", UUID.randomUUID(), "ann"));

    private final AtomicInteger callsRun = new AtomicInteger();
    private Home home;

    @BeforeEach
    void open(@TempDir Path folder) {
        home = new Home(folder);
    }

    private CallRecorder gateway(String auditSettings) {
        home.write("settings.json", ("{\"audit\": {" + auditSettings + "}}").getBytes(UTF_8));
        return new CallRecorder(home, new SettingsStore(home));
    }

    private void call(CallRecorder gateway, Caller caller, String tool) {
        gateway.record(new FinishedCall.Request(tool, caller, "a \"client\"\n\uD800", Map.of()), () -> {
            callsRun.incrementAndGet();
            return new ToolResult(PlainText.of("").utf8(), null, null);
        });
    }

    private List<String> tools(int limit) {
        List<String> tools = new ArrayList<>();
        new AuditReader(home)
                .read(any -> true, limit, found -> tools.add(found.entry().tool()));
        return tools;
    }

    private List<Path> files() throws IOException {
        return AuditFiles.in(home.file("audit")).values().stream()
                .flatMap(series -> series.values().stream())
                .toList();
    }

    /** Each recorder has its own descriptor and shares no lock, just as in a process of its own. */
    @Test
    void gatewaysThatShareAHomeLoseNoLineWhileItRotates() throws Exception {
        List<Thread> gateways = IntStream.range(0, 4)
                .mapToObj(number -> {
                    CallRecorder gateway = gateway("\"fileBytes\": 20000, \"files\": 999");
                    return new Thread(
                            () -> IntStream.range(0, 500).forEach(i -> call(gateway, Caller.STDIO, number + "." + i)));
                })
                .toList();
        gateways.forEach(Thread::start);
        for (Thread gateway : gateways) {
            gateway.join();
        }

        assertThat(tools(0)).hasSize(2_000).doesNotHaveDuplicates();
        assertThat(files()).hasSizeGreaterThan(8).allMatch(file -> file.toFile().length() < 30_000);
    }

    @Test
    void onlyTheNewestFilesStayAndADamagedLineHidesNoOther() throws IOException {
        CallRecorder gateway = gateway("\"fileBytes\": 4096, \"files\": 3, \"tenantDays\": 0");
        IntStream.range(0, 300).forEach(i -> call(gateway, TENANT, "t." + i));
        Files.writeString(files().getLast(), "{\"v\":1,\"time\":\"20\n", StandardOpenOption.APPEND);
        call(gateway, TENANT, "t.300");

        assertThat(files()).hasSize(3);
        assertThat(Files.getPosixFilePermissions(files().getLast()))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(tools(30))
                .isEqualTo(
                        IntStream.rangeClosed(271, 300).mapToObj(i -> "t." + i).toList());
        AuditReader reader = new AuditReader(home);
        reader.read(any -> true, 0, found -> {});
        assertThat(reader.unreadable()).isEqualTo(1);
    }

    @Test
    void aFloodOfCallsPushesOutNobodysRecentLines() throws IOException {
        Caller other =
                new Caller("o", "192.0.2.2", false, () -> true, new Caller.Login("api-key", UUID.randomUUID(), "bo"));
        CallRecorder gateway = gateway("\"fileBytes\": 4096, \"files\": 2");
        call(gateway, other, "before");
        call(gateway, TENANT, "to hide");

        assertThatThrownBy(() -> IntStream.range(0, 300).forEach(i -> call(gateway, TENANT, "flood")))
                .hasMessageContaining("fill your share");
        call(gateway, other, "after");
        assertThat(tools(0)).contains("before", "to hide", "after").hasSize(callsRun.get());
        assertThat(tools(1_000)).containsExactlyInAnyOrderElementsOf(tools(0));

        for (Path file : files()) {
            Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(8))));
        }
        call(gateway, TENANT, "a week on");
        assertThat(tools(0)).contains("before", "a week on").doesNotContain("to hide");
    }

    @Test
    void aLogThatWasTakenAwayIsBegunAgain() {
        CallRecorder gateway = gateway("");
        call(gateway, Caller.STDIO, "before");
        TestPrograms.deleteTree(home.file("audit"));

        await().until(() -> {
            call(gateway, Caller.STDIO, "after");
            return tools(0).contains("after");
        });
    }

    @Test
    void aTenantsCallDoesNotRunUnlogged() throws IOException {
        Files.writeString(home.file("audit"), "a file where the folder belongs");
        CallRecorder gateway = gateway("");
        call(gateway, Caller.STDIO, "held");

        assertThatThrownBy(() -> call(gateway, TENANT, "refused")).hasMessageContaining("was not run");
        assertThatThrownBy(() -> call(gateway("\"required\": true"), Caller.STDIO, "refused"))
                .hasMessageContaining("was not run");
        assertThat(callsRun).hasValue(1);

        Files.delete(home.file("audit"));
        call(gateway, TENANT, "mended");
        call(gateway, Caller.STDIO, "too");
        assertThat(tools(0)).containsExactlyInAnyOrder("held", "mended", "too");
    }

    @Test
    void itCanBeTurnedOff() {
        call(gateway("\"enabled\": false"), TENANT, "unlogged");

        assertThat(home.file("audit")).doesNotExist();
        assertThat(tools(5)).isEmpty();
    }
}
