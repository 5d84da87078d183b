package dev.rookery.host;

import static dev.rookery.host.Checkout.ROOT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.contracts.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManualTest {
    @Test
    void everyErrorCodeIsExplained() throws IOException {
        String page = Files.readString(ROOT.resolve("docs/errors.md"));
        assertThat(ErrorCode.values()).allSatisfy(code -> assertThat(page).contains("| `" + code + "` |"));
    }

    @Test
    void theReadmeListsEveryPage() throws IOException {
        String readme = Files.readString(ROOT.resolve("README.md"));
        assertThat(ROOT.resolve("docs").toFile().list((folder, name) -> name.endsWith(".md")))
                .isNotEmpty()
                .allSatisfy(page -> assertThat(readme).contains("(docs/" + page + ")"));
    }

    @Test
    void theArchitectureNamesEveryModule() throws IOException {
        String page = Files.readString(ROOT.resolve("docs/architecture.md"));
        assertThat(Pattern.compile("<module>(.+)</module>")
                        .matcher(Files.readString(ROOT.resolve("pom.xml")))
                        .results())
                .isNotEmpty()
                .allSatisfy(module -> assertThat(page).contains("| `" + module.group(1) + "` |"));
    }

    @Test
    void theCatalogueFollowsAMessageThroughConstantsAndFactories(@TempDir Path root) throws IOException {
        Path sources = Files.createDirectories(root.resolve("a/src/main/java"));
        Files.writeString(sources.resolve("Gate.java"), """
                class Gate {
                    void open(int n) {
                        Rules.need(n > 0, "Gate %d is shut.".formatted(n));
                        throw new RookeryException(ErrorCode.CONFLICT, "a|b is " + n, n > 1 ? "Wait." : "Leave.");
                    }
                }""");
        Files.writeString(sources.resolve("Rules.java"), """
                class Rules {
                    static void need(boolean holds, String problem) { throw bad(problem, ADVICE); }
                    static RookeryException bad(String problem, String advice) {
                        return new RookeryException(ErrorCode.NOT_FOUND, problem, advice);
                    }
                    static final String ADVICE = "Knock" + " first.";
                }""");

        assertThat(MessageCatalogue.markdown(root).lines().filter(line -> line.matches("(## |\\| [^M]).*")))
                .containsExactly(
                        "## CONFLICT",
                        "| a\\|b is … | { Wait. / Leave. } |",
                        "## NOT_FOUND",
                        "| Gate … is shut. | Knock first. |");
    }
}
