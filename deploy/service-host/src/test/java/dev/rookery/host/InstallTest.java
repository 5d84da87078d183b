package dev.rookery.host;

import static dev.rookery.host.Checkout.ROOT;
import static dev.rookery.host.Checkout.command;
import static dev.rookery.host.Checkout.finish;
import static dev.rookery.host.Checkout.output;
import static dev.rookery.host.Checkout.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.gateway.mcp.ServerIdentity;
import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServices;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The release and the install script, as a new user meets them: outside the checkout, in an empty home. */
class InstallTest {
    private static final Path INSTALL = ROOT.resolve("scripts/install");
    private static final String NAME = "rookery-" + ServerIdentity.VERSION;

    @TempDir
    private static Path dist;

    @TempDir
    private Path folder;

    @BeforeAll
    static void release() {
        output(command(ROOT.resolve("scripts/release"), dist));
    }

    @Test
    void anInstallFromTheArchiveReachesAQueryASandboxAndADump() throws IOException {
        Path prefix = folder.resolve("my tööls");
        Path archive = dist.resolve(NAME + ".tar.gz");
        output(command(INSTALL, "--prefix", prefix, "--no-cache", archive));
        Path installed = prefix.resolve("share/rookery/current").toRealPath();

        Path cut = folder.resolve("cut.tar.gz");
        try (InputStream whole = Files.newInputStream(archive)) {
            Files.write(cut, whole.readNBytes(1_000_000));
        }
        TestingRookery.Finished refused = finish(command(INSTALL, "--prefix=" + prefix, cut));
        assertThat(refused.exitCode()).isOne();
        assertThat(refused.err()).contains("not a whole .tar.gz");
        assertThat(prefix.resolve("share/rookery/current").toRealPath()).isEqualTo(installed);

        // The plugin finds the local install by itself.
        firstHour(installed.resolve("deploy/plugins/dev/scripts/launch"), prefix);

        String completion = """
                source "$1"; COMP_WORDS=(rookery setup --addP); COMP_CWORD=2; COMP_LINE="${COMP_WORDS[*]}"
                _complete_rookery; echo "${COMPREPLY[@]}"
                """;
        assertThat(output(command(
                        "bash", "-c", completion, "bash", prefix.resolve("share/bash-completion/completions/rookery"))))
                .isEqualTo("--addPaths\n");
    }

    @Test
    void anInstallFromAGitUrlDoesToo() throws IOException {
        Path repository = folder.resolve("rookery.git");
        output(command("git", "init", "--quiet", "--bare", repository));
        List<String> git = List.of(
                "git",
                "--git-dir=" + repository,
                "--work-tree=" + ROOT,
                "-c",
                "user.name=t",
                "-c",
                "user.email=t@test");
        for (List<String> step : List.of(List.of("add", "--all"), List.of("commit", "--quiet", "--message=All"))) {
            output(new ProcessBuilder(Stream.concat(git.stream(), step.stream()).toList()).directory(ROOT.toFile()));
        }
        Path prefix = folder.resolve("prefix");

        // The clone has the checkout's source, so the checkout's jars serve for it.
        output(with(
                Map.of("ROOKERY_BUILDS", Checkout.build().getParent()),
                command(INSTALL, "--prefix=" + prefix, "--no-cache", "file://" + repository)));

        firstHour(prefix.resolve("bin/rookery"), prefix);
    }

    private void firstHour(Path launcher, Path prefix) throws IOException {
        Path dumps = Files.createDirectories(folder.resolve("dumps"));
        TestingRookery rookery = new TestingRookery(
                List.of(launcher.toString()),
                folder.resolve("home"),
                Map.of(
                        "ROOKERY_PREFIX",
                        prefix.toString(),
                        "ROOKERY_BIN",
                        "",
                        "ROOKERY_JAVA_OPTS",
                        "-XX:TieredStopAtLevel=1",
                        "PATH",
                        "/usr/bin:/bin:/usr/sbin"));
        rookery.succeed("setup", "--addPaths=" + dumps);
        try (TestingServices endsWhatIsLeft = new TestingServices(folder);
                StdioClient client = rookery.stdio()) {
            Agent agent = client::call;
            String sandbox = agent.deploySandbox(TestPrograms.freePort());
            String script = "CREATE SCHEMA birds; CREATE TABLE birds.seen (name TEXT) SELECT 'rook' AS name;";
            agent.call("db.execute_sql_script", "connection_id", sandbox, "sql_script", script)
                    .ok();
            assertThat(agent.query(sandbox, "SELECT name FROM birds.seen")).contains("|rook|");
            String dump = agent.complete(
                    "util.dump_schemas",
                    "connection_id",
                    sandbox,
                    "schemas",
                    List.of("birds"),
                    "output_url",
                    dumps.resolve("birds"));

            URI dashboard = URI.create(rookery.succeed("dashboard").split("\\s+")[1]);
            String password = Files.readString(rookery.home().resolve("dashboard.token"));
            assertThat(Agent.dashboard(dashboard, password.strip(), "/api/jobs/" + dump)
                            .get("jobName")
                            .asString())
                    .contains("birds");
            assertThat(rookery.succeed("doctor"))
                    .contains("ok      Connection mariadb://root@", "ok      utility-worker", "rookery --prepare");
        }
    }

    @Test
    void theZipHasBothLaunchersAndTheSumsMatch() throws IOException {
        output(command("shasum", "--check", "SHA256SUMS").directory(dist.toFile()));
        try (ZipFile zip = new ZipFile(dist.resolve(NAME + ".zip").toFile())) {
            assertThat(zip.stream().map(ZipEntry::getName).map(name -> name.substring(NAME.length() + 1)))
                    .contains("bin/rookery", "bin/rookery.cmd", "install", "LICENSE", "THIRD-PARTY-NOTICES.md");
        }
    }

    @Test
    void aWrongSourceOrAForeignCommandChangesNothing() throws IOException {
        Path prefix = folder.resolve("prefix");
        Map<Object, String> causes = Map.of(
                folder.resolve("missing.tar.gz"),
                "no file, folder or git URL",
                folder,
                "neither a release of Rookery nor its repository",
                "file://" + folder.resolve("missing.git"),
                "git could not clone");
        causes.forEach((source, cause) -> {
            TestingRookery.Finished refused = finish(command(INSTALL, "--prefix=" + prefix, source));
            assertThat(refused.exitCode()).isOne();
            assertThat(refused.err()).contains(cause);
        });
        assertThat(prefix.resolve("bin")).isEmptyDirectory();
        assertThat(prefix.resolve("share/rookery/versions")).isEmptyDirectory();

        Path unpacked = Files.createDirectories(folder.resolve("unpacked/bin")).getParent();
        Files.createFile(unpacked.resolve("VERSION"));
        Files.createFile(unpacked.resolve("bin/rookery"));
        assertThat(finish(command(INSTALL, "--prefix=" + unpacked.resolve("local"), unpacked))
                        .err())
                .contains("lies inside the source");

        Path foreign = Files.writeString(prefix.resolve("bin/rookery"), "mine");
        assertThat(finish(command(INSTALL, "--prefix=" + prefix, dist.resolve(NAME + ".tar.gz")))
                        .err())
                .contains("is not of an earlier install");
        assertThat(foreign).hasContent("mine");
    }

    @Test
    void theBuildHasBothStartUpCaches() throws IOException {
        output(command(ROOT.resolve("scripts/build")));
        for (String program : List.of("gateway", "service-host")) {
            Path build = Checkout.build();
            assertThat(Files.readString(build.resolve(program + ".args")))
                    .as(Files.readString(build.resolve(program + ".training.log")))
                    .contains(program + ".cache");
        }
    }
}
