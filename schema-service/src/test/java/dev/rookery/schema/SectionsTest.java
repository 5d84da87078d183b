package dev.rookery.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rookery.contracts.Version;
import dev.rookery.schema.script.Section;
import dev.rookery.schema.script.SectionedScript;
import dev.rookery.schema.script.VersionView;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SectionsTest {
    private static final List<String> LINES = List.of(
            "SELECT 'é🐦';",
            "",
            "  indented  ",
            "-- a comment",
            "-- ####",
            "DELIMITER %%",
            "$1 \\n ${x}",
            "-- see MSM Section 140: Tables",
            "SOURCE 'a.sql';");

    private static SectionedScript script(String text) {
        return new SectionedScript(text, "s.sql");
    }

    private static String banner(String number) {
        return "-- ###\n-- MSM Section " + number + ": Title\n-- help\n-- ###\n";
    }

    @Test
    void anEditChangesOneBodyAndNoOtherByte() {
        Random random = new Random(7);
        for (int round = 0; round < Integer.getInteger("rookery.cases", 500); round++) {
            String lineEnd = List.of("\n", "\r\n", "\r").get(random.nextInt(3));
            List<String> numbers = List.of("000", "140", "145", "150", "910");
            List<String> parts = new ArrayList<>(List.of((random.nextBoolean() ? "\uFEFF" : "") + "/* licence */\n"));
            for (String number : numbers) {
                parts.add(random.nextBoolean() ? banner(number) : banner(number).replaceFirst("-- ###\n$", ""));
                parts.add("\n" + lines(random) + "\n");
            }
            String before = String.join("", parts).replace("\n", lineEnd);
            int chosen = random.nextInt(numbers.size());
            String content = "A;\n" + lines(random) + "\nZ;";

            String after =
                    script(before).withBody(numbers.get(chosen), "\n\n" + content.replace("\n", "\r\n") + "\n \n");

            parts.set(2 * chosen + 2, "\n" + content + "\n\n");
            assertThat(after).isEqualTo(String.join("", parts).replace("\n", lineEnd));
            assertThat(script(after).require(numbers.get(chosen)).body()).isEqualTo(content);
        }
    }

    private static String lines(Random random) {
        return Stream.generate(() -> LINES.get(random.nextInt(LINES.size())))
                .limit(random.nextInt(6))
                .collect(Collectors.joining("\n"));
    }

    @Test
    void readsBannersWithoutACloserAlsoWhenOneFollowsAnother() {
        SectionedScript script = script(
                "-- #\n-- MSM Section 000: A\n-- #\n-- MSM Section 140: B\n-- help\n\n\nSQL;\n-- #\n-- MSM Section 150: C");

        assertThat(script.sections()).extracting(Section::number).containsExactly("license", "000", "140", "150");
        assertThat(script.require("140")).isEqualTo(new Section("140", "B", "SQL;", 8));
        assertThat(script.withBody("150", "X;")).endsWith("150: C\n\nX;\n\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-- MSM Section 150: no opener\n-- ###\n",
                "-- ### x\n-- MSM Section 150: spoilt opener\n-- ###\n",
                " -- ###\n -- MSM Section 150: indented\n",
                "-- ###\n-- MSM Section 15: short\n-- ###\n",
                "-- ###\n-- MSM Section 150 no colon\n-- ###\n",
                "-- ###\n-- msm section 150: lower case\n-- ###\n",
                "-- ###\nMSM Section 150: no comment\n-- ###\n",
                "-- ###\n-- ------------\n-- the title is gone\n-- ###\n"
            })
    void refusesADamagedBanner(String damaged) {
        assertThatThrownBy(() -> script(banner("140") + "A;\n" + damaged + "B;\n"))
                .hasMessageFindingMatch("banner at line [67] of s.sql is damaged");
    }

    @Test
    void refusesASectionThatStandsTwiceAndContentWithABanner() {
        assertThatThrownBy(() -> script(banner("140") + "A;\n" + banner("140")))
                .hasMessageContaining("section 140 twice, at lines 1 and 6");
        assertThatThrownBy(() -> script(banner("140")).withBody("140", "A;\n" + banner("150")))
                .hasMessageContaining("holds a section banner");
    }

    @Test
    void addsOnlyASectionThatTheKindOfScriptCanHave() {
        SectionedScript update = script(banner("002") + banner("240") + banner("910"));

        assertThat(script(update.withBody("270", "R;")).sections())
                .extracting(Section::number)
                .containsExactly("license", "002", "240", "270", "910");
        assertThatThrownBy(() -> update.withBody("140", "A;"))
                .hasMessageContaining("has no section 140. It has: license, 002, 240, 910.");
        assertThatThrownBy(() -> script("SELECT 1;").withBody("license", "")).hasMessageContaining("no banners at all");
    }

    @Test
    void aSectionIsEmptyUnlessAServerWouldRunSomething() {
        assertThat(new Section("240", "", "-- a\n/* b */ # c\nDELIMITER %%\n%%\nDELIMITER ;", 1).isEmpty())
                .isTrue();
        assertThat(Stream.of("/*!80000 DO 1 */", "/*M! DO 1 */;", "DO 1", "/* open"))
                .noneMatch(body -> new Section("240", "", body, 1).isEmpty());
    }

    @Test
    void setsOnlyTheNumbersOfTheVersion() {
        String text = banner("120") + "CREATE VIEW `msm_schema_version` AS SELECT 0, 0, 0;\n" + banner("911")
                + "-- SELECT 9, 9, 9\r\nCREATE VIEW `s`.`msm_schema_version` (`major`,`minor`,`patch`) AS\r\nselect 1 ,2, /* é */ 3;\r\n";

        assertThat(VersionView.read(script(text))).isEqualTo(new Version(1, 2, 3));
        assertThat(VersionView.write(script(text), new Version(10, 0, 77)))
                .isEqualTo(text.replace("1 ,2, /* é */ 3", "10 ,0, /* é */ 77"));
        assertThatThrownBy(() -> VersionView.read(script(text.replace("1 ,2,", "1,"))))
                .hasMessageContaining("does not state its version");
    }
}
