package dev.rookery.schema;

import static dev.rookery.schema.Workshop.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.contracts.RookeryException;
import dev.rookery.schema.project.DeploymentScript;
import dev.rookery.schema.script.SectionId;
import dev.rookery.schema.script.SectionedScript;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Seeded damage to a project's files gives a result or a message, and never a crash or a lost section. */
class DamageTest {
    private static final int CASES = Integer.getInteger("rookery.cases", 60);
    private static final List<String> SLIPS =
            List.of("", "x", "7", " ", "\t", "\u00A0", "\r", "-", "#", ":", "–", "\uFEFF", "\0");
    private static final List<String> SCRAPS = List.of(
            "", "'", "`", "(", ")", ",", ".", ";", "/*", "/*!", "%%", "\r", "\nDELIMITER ", "\nSOURCE '", " TO ");
    private static final List<String> VALUES = List.of(
            "null", "[]", "{}", "[null]", "1e999", "-1", "true", "\"\"", "\"CUSTOM\"", "\"(\"", "\"$\"", "\"\\ud800\"");

    private final Random random = new Random(7);

    @TempDir
    Path parent;

    @Test
    void aSlipInABannerNeverJoinsTwoSections() {
        String before = SectionId.TABLES.around("A;");
        for (SectionId id : List.of(SectionId.PROGRAMS, SectionId.REST)) {
            String text = before + id.around("B;");
            for (int at = before.length(); at < text.indexOf("B;"); at++) {
                for (String slip : SLIPS) {
                    for (int removed = 0; removed < 2; removed++) {
                        String damaged = text.substring(0, at) + slip + text.substring(at + removed);
                        survives(
                                damaged,
                                () -> assertThat(new SectionedScript(damaged, "s.sql")
                                                .require("140")
                                                .body())
                                        .doesNotContain("B;"));
                    }
                }
            }
        }
    }

    @Test
    void damagedScriptsCrashNothing() throws IOException {
        Workshop shop = Shop.withFourReleases(parent, "shop");
        List<Path> files = List.of(
                shop.project().developmentFile(),
                shop.lastUpdate(),
                shop.project().versionFile(shop.project().releases().get(2)));
        for (int round = 0; round < CASES; round++) {
            Path file = pick(files);
            String whole = read(file);
            String damaged = whole;
            for (int times = random.nextInt(4); times >= 0; times--) {
                damaged = replaceOne(damaged, "\\b[A-Z]{2,}\\b|[;,(%]", pick(SCRAPS));
            }
            Files.writeString(
                    file, random.nextInt(8) == 0 ? damaged.substring(0, random.nextInt(damaged.length())) : damaged);
            survives(read(file), () -> {
                shop.releaseAgain();
                shop.generate();
            });
            Files.writeString(file, whole);
        }
    }

    @Test
    void damagedSettingsCrashNothing() throws IOException {
        Workshop shop = new Workshop(parent, "shop").ship("1.0.0");
        Path file = shop.folder.resolve("msm.project.json");
        String whole = read(file)
                .replaceFirst("\\{", "{\"substitutions\": {\"T\": {\"default\": \"a\", \"pattern\": \"a\"}},");
        for (int round = 0; round < 3 * CASES; round++) {
            String damaged = random.nextInt(5) == 0
                    ? replaceOne(whole, "\\S", pick(SLIPS))
                    : replaceOne(whole, "(?<=: )(\"\\w*\"|\\w+|\\{[^{}]*}|\\[[^]]*])", pick(VALUES));
            Files.writeString(file, damaged);
            survives(damaged, () -> {
                shop.project().developmentVersion();
                shop.project().settings().placeholders(null);
                shop.generate();
                DeploymentScript.open(shop.project(), null);
            });
        }
    }

    private String replaceOne(String text, String pattern, String replacement) {
        MatchResult found =
                pick(Pattern.compile(pattern).matcher(text).results().toList());
        return text.substring(0, found.start()) + replacement + text.substring(found.end());
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static void survives(String input, Runnable work) {
        try {
            work.run();
        } catch (RookeryException refused) {
            assertThat(refused.failure().advice()).as(refused.getMessage()).isNotBlank();
        } catch (RuntimeException crash) {
            throw new AssertionError(input, crash);
        }
    }
}
