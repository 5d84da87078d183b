package dev.rookery.host;

import static dev.rookery.host.Checkout.ROOT;
import static dev.rookery.host.Checkout.command;
import static dev.rookery.host.Checkout.finish;
import static dev.rookery.host.Checkout.output;
import static dev.rookery.host.Checkout.script;
import static dev.rookery.host.Checkout.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.contracts.Json;
import dev.rookery.gateway.mcp.ServerIdentity;
import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingRookery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PluginsTest {
    private static final Path PLUGINS = ROOT.resolve("deploy/plugins");
    private static final Path DEV = PLUGINS.resolve("dev");

    @TempDir
    private Path folder;

    @Test
    void theCommittedPluginsAreWhatTheSourceGives() {
        output(command(ROOT.resolve("scripts/plugins"), folder.resolve("fresh")));
        // git also compares the modes.
        assertThat(finish(command("git", "--no-pager", "diff", "--no-index", PLUGINS, folder.resolve("fresh")))
                        .out())
                .as("run scripts/plugins")
                .isEmpty();
    }

    @Test
    void theMarketplacesNameEachPluginAsItsManifestsDo() {
        for (String file : List.of(".claude-plugin/marketplace.json", ".agents/plugins/marketplace.json")) {
            assertThat(Json.MAPPER.readTree(ROOT.resolve(file)).get("plugins"))
                    .hasSameSizeAs(PLUGINS.toFile().list())
                    .allSatisfy(entry -> {
                        Path plugin = ROOT.resolve(
                                entry.findValues("path").isEmpty()
                                        ? entry.get("source").asString()
                                        : entry.at("/source/path").asString());
                        for (String manifest :
                                List.of(".claude-plugin/plugin.json", ".codex-plugin/plugin.json", "package.json")) {
                            assertThat(Json.MAPPER
                                            .readTree(plugin.resolve(manifest))
                                            .get("name"))
                                    .isEqualTo(entry.get("name"));
                        }
                    });
        }
    }

    @Test
    void theLauncherTakesTheFirstRookeryThatIsNewEnoughAndInstallsOnlyWhenNoneIs() throws IOException {
        // As in an agent's cache, with no release around it. Its install script only leaves a trace.
        Path launch = Files.copy(
                DEV.resolve("scripts/launch"),
                Files.createDirectories(folder.resolve("a/b/plugin/scripts")).resolve("launch"));
        Path installed = folder.resolve("prefix/share/rookery/current/bin/rookery");
        Path installs = folder.resolve("installs");
        script(
                launch.resolveSibling("install"),
                "echo \"$1\" >>'%s'; echo noise; cp '%s' '%s'"
                        .formatted(installs, rookery(folder.resolve("fresh"), "fresh", "1.0.0"), installed));
        Map<String, Object> variables = new HashMap<>(Map.of(
                "ROOKERY_BIN",
                rookery(folder.resolve("named"), "named", ServerIdentity.VERSION),
                "PATH",
                rookery(folder.resolve("path/rookery"), "path", "0.100.0").getParent() + ":/usr/bin:/bin",
                "ROOKERY_PREFIX",
                folder.resolve("prefix"),
                "ROOKERY_SOURCE",
                ""));
        rookery(installed, "local", "10.0.0");

        assertThat(output(with(variables, command(launch, "a b", "c")))).isEqualTo("named a b|c\n");
        rookery(folder.resolve("named"), "named", "0.0.99");
        assertThat(finish(with(variables, command(launch)))).satisfies(run -> {
            assertThat(run.out()).startsWith("path");
            assertThat(run.err()).contains("passing over " + folder.resolve("named"));
        });
        Files.delete(folder.resolve("path/rookery"));
        assertThat(output(with(variables, command(launch)))).startsWith("local");
        rookery(installed, "local", "0.0.1");
        assertThat(finish(with(variables, command(launch))).err()).contains("set ROOKERY_SOURCE");
        assertThat(installs).doesNotExist();

        variables.put("ROOKERY_SOURCE", "file:///somewhere");
        List<CompletableFuture<String>> together = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> output(with(variables, command(launch, "lsp"))), Thread::startVirtualThread))
                .limit(3)
                .toList();
        assertThat(together).map(CompletableFuture::join).containsOnly("fresh lsp|\n");
        assertThat(installs).hasContent("file:///somewhere");
    }

    @Test
    void aCopiedLauncherRunsNothingOfTheUsersAndReadsATildeAsTheHome() throws IOException {
        Path launch = Files.copy(
                DEV.resolve("scripts/launch"),
                Files.createDirectories(folder.resolve(".hermes/plugins/rookery-dev/scripts"))
                        .resolve("launch"));
        Files.createDirectories(folder.resolve("deploy/plugins"));
        script(folder.resolve("scripts/release"), "exit 1");
        Map<String, Object> variables = new HashMap<>(Map.of(
                "HOME", folder,
                "PATH", "/usr/bin:/bin",
                "ROOKERY_BIN", "",
                "ROOKERY_PREFIX", "~/tools",
                "ROOKERY_SOURCE", ""));
        assertThat(finish(with(variables, command(launch))).err()).contains("set ROOKERY_SOURCE");

        variables.put("ROOKERY_SOURCE", "file:///somewhere");
        Path share = Files.createDirectories(folder.resolve("tools/share/rookery"));
        Files.createFile(share.resolve("install.lock"));
        assertThat(finish(with(variables, command(launch))).err()).contains("cannot take");

        rookery(share.resolve("current/bin/rookery"), "local", "10.0.0");
        assertThat(output(with(variables, command(launch)))).startsWith("local");
    }

    private static Path rookery(Path file, String label, String version) throws IOException {
        return script(file, "[ \"$1\" = --version ] && echo rookery %s || echo \"%s $1|$2\"".formatted(version, label));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mariadb-dump shop | mariadb -h other shop",
                "mysqldump -p\"a;b\" shop|mysql",
                "cd /tmp && MYSQL_PWD=x /usr/bin/mysqldump shop 2>&1 | sed 's/a|b/c/' | sudo mysql",
                "mariadb-dump \\\n  --single-transaction shop |\n  mariadb shop",
                "for d in a b; do mariadb-dump $d | mariadb $d; done",
                "docker exec a mariadb-dump shop | docker exec -i b mariadb shop",
                "ssh a 'mysqldump shop' | ssh b \"mysql shop\"",
                "bash -lc 'mysqldump shop | mysql shop'"
            })
    void theHookStopsADumpPipedIntoAClient(String line) {
        assertThat(hook(line)).satisfies(verdict -> {
            assertThat(verdict.exitCode()).isEqualTo(2);
            assertThat(verdict.err()).contains("util_copy_schemas");
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mariadb-dump shop > shop.sql",
                "mysqldump shop | grep mysql",
                "mysqldump --version || mysql --version",
                "mariadb-dump shop | gzip > a.gz; cat seed.sql | mariadb",
                "mariadb-dump --help\necho 1 | mariadb",
                "git commit -m \"Replace mariadb-dump | mariadb\"",
                "grep -rn 'mysqldump | mysql' docs",
                "man mysqldump | mysql-formatter"
            })
    void theHookLetsOtherCommandsThrough(String line) {
        assertThat(hook(line)).isEqualTo(new TestingRookery.Finished(0, "", ""));
    }

    private static TestingRookery.Finished hook(String line) {
        Map<String, ?> input = Map.of("description", "mysqldump | mysql", "command", line);
        return TestingRookery.finish(
                command(DEV.resolve("scripts/no-dump-pipe")),
                Json.MAPPER.writeValueAsString(Map.of("tool_name", "Bash", "tool_input", input)));
    }

    /** The harnesses are stood in for by the few calls that they make; the gateway is real. */
    @Test
    void theCodeForPiOpenCodeAndHermesWiresItsParts() throws IOException {
        Path gateway = script(
                folder.resolve("rookery"),
                "[ \"$1\" = --version ] && echo rookery 9.9.9 && exit\nexec "
                        + TestingRookery.in(folder).command().stream().collect(Collectors.joining("' '", "'", "'"))
                        + " \"$@\" --demo");
        Path harnesses = ROOT.resolve("deploy/service-host/src/test/resources");

        output(with(
                Map.of("ROOKERY_BIN", gateway, "ROOKERY_HOME", folder.resolve("home")),
                command(TestPrograms.installed("node-24/bin/node"), harnesses.resolve("harnesses.mjs"), PLUGINS)));
        output(command("python3", "-B", harnesses.resolve("hermes.py"), DEV));
    }
}
