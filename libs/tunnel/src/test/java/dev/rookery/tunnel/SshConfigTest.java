package dev.rookery.tunnel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.access.uri.SshOptions;
import dev.rookery.testing.TestingRookery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** OpenSSH judges: {@code ssh -G} prints what a configuration says, and connects to nothing. */
class SshConfigTest {
    private static final int CASES = Integer.getInteger("rookery.cases", 40);
    private static final List<String> HOSTS = List.of("db1", "db2", "web.prod", "web.test");
    private static final List<String> LINES = List.of("""
            Host db1
            Host db? web.*
            host=*.prod
            Host * !db2
            \tHOST "db2"  # the replica
            Match all
            Match originalhost db*,!db1
            Match host *.inner user deploy
            Match !host db1
            HostName %h.inner
              hostname = other.test
            User deploy
              User="two words"
            Port 2222
            port\t2200 # moved
            IdentityFile /keys/first
            IdentityFile "/keys/with blank"
            IdentitiesOnly yes
            IdentitiesOnly no
            UserKnownHostsFile /hosts/a /hosts/b
            ServerAliveInterval 5
            # User commented
            Include $/parts/*.conf""".split("\n"));

    @TempDir
    Path folder;

    @Test
    void generatedFilesAreReadAsSshReadsThem() throws IOException {
        Path parts = Files.createDirectory(folder.resolve("parts"));
        Random random = new Random(9);
        for (int i = 0; i < CASES; i++) {
            for (String part : List.of("b.conf", "a.conf")) {
                Files.writeString(parts.resolve(part), lines(random, 3, LINES.size() - 1));
            }
            Path file = Files.writeString(folder.resolve("config"), lines(random, 12, LINES.size()));
            String host = HOSTS.get(random.nextInt(HOSTS.size()));

            Hop hop = SshConfig.hops(new SshOptions(host, null, null, null, file.toString()))
                    .getLast();

            TestingRookery.Finished judged =
                    TestingRookery.finish(new ProcessBuilder("ssh", "-G", "-F", file.toString(), host), "");
            List<String> said = judged.out().lines().toList();
            assertThat(said)
                    .as("%s in%n%s%n%s", host, Files.readString(file), judged.err())
                    .contains(
                            "hostname " + hop.host(),
                            "port " + hop.port(),
                            "user " + hop.user(),
                            "identitiesonly " + (hop.identitiesOnly() ? "yes" : "no"))
                    .filteredOn(line -> line.startsWith("identityfile /keys"))
                    .isEqualTo(hop.identityFiles().stream()
                            .map(key -> "identityfile " + key)
                            .toList());
            assertThat(hop.knownHosts().contains(Path.of("/hosts/b")))
                    .isEqualTo(said.contains("userknownhostsfile /hosts/a /hosts/b"));
        }
    }

    @Test
    void theProfileOutranksTheFile() throws IOException {
        Path file = Files.writeString(
                folder.resolve("config"), "\uFEFFHostName inner.test\r\nUser a\r\nPort 1\r\nIdentityFile /a\r\n");

        Hop hop = SshConfig.hops(new SshOptions("alias", 2, "b", "/b", file.toString()))
                .getLast();

        assertThat(hop).hasToString("b@inner.test port 2");
        assertThat(hop.identityFiles()).containsExactly(Path.of("/b"));
    }

    private String lines(Random random, int count, int choices) {
        String end = random.nextBoolean() ? "\n" : "\r\n";
        return IntStream.range(0, count)
                .mapToObj(line -> LINES.get(random.nextInt(choices)).replace("$", folder.toString()) + end)
                .collect(Collectors.joining());
    }
}
