package dev.rookery.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.gateway.mcp.ServerIdentity;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

class NoticesTest {
    @Test
    void everyShippedJarIsInTheNotices() throws IOException {
        String rows = Files.readAllLines(Checkout.ROOT.resolve("THIRD-PARTY-NOTICES.md")).stream()
                .filter(line -> line.startsWith("|"))
                .collect(Collectors.joining());
        Predicate<String> listed = Pattern.compile(Pattern.compile("`([\\w.*-]+)`")
                        .matcher(rows)
                        .results()
                        .map(name -> name.group(1).replace(".", "\\.").replace("*", ".*"))
                        .collect(Collectors.joining("|", "(", ")-v?\\d.*\\.jar")))
                .asMatchPredicate();

        try (Stream<Path> jars = Files.list(Checkout.build().resolve("lib"))) {
            List<String> theirs = jars.filter(jar -> !isOurs(jar))
                    .map(jar -> jar.getFileName().toString())
                    .sorted()
                    .toList();
            assertThat(theirs).anyMatch(name -> name.startsWith("jobrunr-"));
            assertThat(theirs.stream().filter(listed.negate()))
                    .as("jars to add to THIRD-PARTY-NOTICES.md, with the licence from their POM")
                    .isEmpty();
        }
    }

    private static boolean isOurs(Path jar) {
        if (!jar.toString().endsWith("-" + ServerIdentity.VERSION + ".jar")) {
            return false;
        }
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            return zip.getEntry("META-INF/maven/dev.rookery/") != null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
