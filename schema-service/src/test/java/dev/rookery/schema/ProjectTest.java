package dev.rookery.schema;

import static dev.rookery.schema.Workshop.FILES;
import static dev.rookery.schema.Workshop.read;
import static dev.rookery.schema.Workshop.rewrite;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rookery.contracts.Json;
import dev.rookery.contracts.Version;
import dev.rookery.contracts.msm.SchemaTools;
import dev.rookery.schema.project.DeploymentScript;
import dev.rookery.schema.project.NewProject;
import dev.rookery.schema.project.Release;
import dev.rookery.schema.script.Section;
import dev.rookery.schema.script.SectionId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Creating, releasing and generating, without a server. */
class ProjectTest {
    private static final String TABLES = "CREATE TABLE a (id INT, note CHAR(9) DEFAULT 'x');\nCREATE TABLE b (id INT);";

    @TempDir
    Path parent;

    private Workshop released() {
        return new Workshop(parent, "shop").develop("140", TABLES).ship("1.0.0");
    }

    private Path create(String name, @Nullable String licence, boolean overwrite) {
        return NewProject.create(
                new SchemaTools.CreateProject(name, parent, "Rook */ Ltd", licence, overwrite, false, false), FILES);
    }

    @Test
    void aNewProjectHasTheSharedLayout() {
        Workshop shop = new Workshop(parent.resolve("new"), "my shop/2");

        assertThat(shop.image().keySet())
                .map(file -> parent.relativize(file).toString().replace("new/my_shop2.msm.project/", ""))
                .containsExactlyInAnyOrder(
                        "msm.project.json",
                        "README.md",
                        "CHANGELOG.md",
                        "development/README.md",
                        "development/my_shop2_next.sql",
                        "releases/versions/README.md",
                        "releases/updates/README.md",
                        "releases/deployment/README.md");
        assertThat(read(shop.folder.resolve("msm.project.json")))
                .startsWith("{\n    \"formatVersion\": 1,\n    \"schemaName\": \"my shop/2\",");
        assertThat(FILES.script(shop.project().developmentFile()).sections())
                .extracting(Section::number)
                .containsExactly(
                        "license", "000", "010", "110", "120", "130", "140", "150", "170", "180", "190", "910", "920");
        assertThat(shop.project().developmentVersion()).hasToString("0.0.1");
    }

    @Test
    void aLicenceAndItsHolderStayAComment() {
        assertThat(read(create("a", "mit", false).resolve("development/a_next.sql")))
                .containsPattern("^/\\*\n \\* Copyright \\(c\\) \\d{4}, Rook \\* / Ltd\n \\*\n \\* .*MIT");
        for (String own : new String[] {
            "${copyright_notices}\nPay $$5. */ DROP TABLE t;", "/* ${copyright_holder} */", "-- one\nDO 1;"
        }) {
            Section header = FILES.script(create("a", own, true).resolve("development/a_next.sql"))
                    .require("license");
            assertThat(header.isEmpty()).as(header.body()).isTrue();
            assertThat(header.body()).doesNotContain("${", "$$").containsAnyOf("Rook", "DO 1");
        }
        assertThatThrownBy(() -> create("a", "Apache", true)).hasMessageContaining("None, MIT, BSD, GPL-2.0");
        assertThatThrownBy(() -> create("a", "Pay $5", true)).hasMessageContaining("stands for nothing");
        assertThat(parent.resolve("a.msm.project/msm.project.json")).exists();
    }

    @Test
    void replacesOnlyAProjectAndOnlyWhenAsked() throws IOException {
        Workshop shop = released();
        Path notes = Files.writeString(
                Files.createDirectory(parent.resolve("other.msm.project")).resolve("notes"), "mine");

        assertThatThrownBy(() -> create("shop", null, false)).hasMessageContaining("overwrite_existing");
        assertThatThrownBy(() -> create("other", null, true)).hasMessageContaining("is not a schema project");
        assertThatThrownBy(() -> create("a-b", null, true)).hasMessageContaining("allow_special_chars");
        assertThat(notes).exists();
        assertThat(shop.project().releases()).hasSize(1);
        create("shop", null, true);
        assertThat(shop.project().releases()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"schemaName": "s", "formatVersion": 2}       | formatVersion 2
            {"schemaName": "s", "schemaFileName": "../s"} | no plain file name
            {"schemaName": "s",}                          | is not JSON
            []                                            | has no schemaName
            """)
    void refusesSettingsThatItCannotFollow(String json, String message) {
        Workshop shop = new Workshop(parent, "s");
        rewrite(shop.folder.resolve("msm.project.json"), old -> json);

        assertThatThrownBy(shop::project).hasMessageContaining(message);
    }

    @Test
    void aReleaseHoldsItsIncludesAndTakesOverThePendingUpdate() throws IOException {
        Workshop shop = released();
        Path development = shop.project().developmentFile();
        Files.writeString(development.resolveSibling("c.sql"), "\uFEFF-- 🐦\r\nCREATE TABLE c (id INT);\r\n");
        Path pending = Files.writeString(
                development.resolveSibling("shop_update_next.sql"),
                SectionId.TABLE_CHANGES.around("SOURCE 'c.sql'[ln2:];"));
        shop.develop("140", TABLES + "\nSOURCE './c.sql'[5:];");
        rewrite(development, text -> "\uFEFF" + text.replace("\n", "\r\n"));
        String before = read(development);

        assertThat(shop.release("1.10.0")).isEmpty();

        assertThat(shop.project()
                        .versionScript(new Version(1, 10, 0))
                        .section(SectionId.TABLES)
                        .body())
                .isEqualTo(TABLES + "\nCREATE TABLE c (id INT);");
        assertThat(FILES.script(shop.lastUpdate()).require("240").body()).isEqualTo("CREATE TABLE c (id INT);");
        assertThat(pending).doesNotExist();
        assertThat(read(development)).isEqualTo(before.replace("SELECT 1, 0, 1", "SELECT 1, 10, 1"));
        assertThatThrownBy(() -> shop.release("1.9.0")).hasMessageContaining("lower than the last release, 1.10.0");
    }

    @Test
    void aRefusedReleaseWritesNothingAndARepeatedOneKeepsItsUpdateScript() {
        Workshop shop = released().ship("1.1.0", "240", "DO 1;").develop("150", "SOURCE 'gone.sql';");
        Map<Path, String> before = shop.image();
        Version version = new Version(1, 1, 0);

        assertThatThrownBy(() -> shop.release("1.2.0"))
                .hasMessageFindingMatch("shop_next.sql: SOURCE 'gone.sql' at line \\d+");
        assertThatThrownBy(() -> shop.release("1.1.0")).hasMessageContaining("already released");
        assertThatThrownBy(() -> new Release(shop.project(), version).prepare(version, false, true))
                .hasMessageContaining("allow_to_stay");
        assertThat(shop.image()).isEqualTo(before);

        shop.develop("150", "");
        assertThat(new Release(shop.project(), version)
                        .prepare(version, true, true)
                        .result())
                .hasSize(1);
        assertThat(read(shop.lastUpdate())).isEqualTo(before.get(shop.lastUpdate()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            b (id INT)  | b (id BIGINT)                        | changed: `b`
            b (id INT)  | c (id INT)                           | added: `c`; removed: `b`
            TABLE b     | TABLE B                              | added: `B`
            'x'         | 'X'                                  | changed: `a`
            b (id INT); | b (id INT) /*!80016 ENCRYPTION='Y' */; | changed: `b`
            b (id INT); | b (id INT); CREATE INDEX i ON a (id); | changed: `a`
            b (id INT); | b (id INT); INSERT INTO b VALUES (1); | changed: `b`
            b (id INT); | b (id INT); CALL msm_seed();         | other statements
            """)
    void changedTablesWithAnEmptyUpdateScriptNeverYieldAScript(String old, String changed, String named) {
        Workshop shop = released().develop("140", TABLES.replace(old, changed));

        assertThat(shop.release("1.1.0")).singleElement().asString().contains(named);
        shop.update("240", "-- later\n/* ALTER TABLE b ... */");
        assertThatThrownBy(shop::generate).hasMessageContainingAll(named, "shop_1.0.0_to_1.1.0.sql is empty");
        // Nor does a later release hide the gap.
        assertThatThrownBy(() -> shop.ship("1.2.0", "240", "DO 1;"))
                .hasMessageContaining("shop_1.0.0_to_1.1.0.sql is empty");
        assertThat(shop.project().deployable()).containsExactly(new Version(1, 0, 0));
    }

    @Test
    void aTableThatHidesInTheRerunnableSectionIsCaughtToo() {
        Workshop shop = new Workshop(parent, "shop")
                .develop("150", "CREATE TABLE IF NOT EXISTS t (a INT);")
                .ship("1.0.0");

        assertThatThrownBy(() -> shop.develop("150", "CREATE TABLE IF NOT EXISTS t (a INT, b INT);")
                        .ship("1.1.0"))
                .hasMessageContaining("changed: `t`");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            110 | DROP DATABASE IF EXISTS `shop`; CREATE SCHEMA shop;                   | drops the schema
            110 | CREATE OR REPLACE SCHEMA shop;                                        | drops the schema
            110 | CREATE SCHEMA IF NOT EXISTS shop_live;                                | is not the schemaName
            150 | DELIMITER %%~CREATE FUNCTION f() RETURNS INT RETURN 1;~DELIMITER ;    | runs on into what follows
            150 | DELIMITER %%~DROP PROCEDURE IF EXISTS p;~CREATE PROCEDURE p() DO 1%%  | runs on into what follows
            """)
    void refusesAScriptThatWouldWipeMissOrStrandTheSchema(String section, String sql, String message) {
        Workshop shop = new Workshop(parent, "shop").develop(section, sql.replace('~', '\n'));

        assertThatThrownBy(() -> shop.ship("1.0.0")).hasMessageContaining(message);
    }

    @Test
    void aChangedRoutineThatAnUpgradeWouldKeepNeverYieldsAScript() {
        String function = "CREATE FUNCTION IF NOT EXISTS f() RETURNS INT RETURN ";
        Workshop shop = new Workshop(parent, "shop")
                .develop("150", function + "1;")
                .ship("1.0.0")
                .ship("1.1.0")
                .develop("150", function + "2;");

        assertThatThrownBy(() -> shop.ship("1.2.0")).hasMessageContainingAll("function `f` changes in 1.2.0");
        assertThat(shop.update("260", "DROP FUNCTION IF EXISTS f;").generate()).isEmpty();
    }

    @Test
    void warnsOfWhatCannotRunTwiceAndOfASettingThatIsNeverDeployed() {
        Workshop shop = new Workshop(parent, "shop")
                .develop("010", "SET time_zone = '+00:00';")
                .develop("150", "CREATE VIEW v AS SELECT 1;\nCREATE OR REPLACE VIEW w AS SELECT 1;");

        assertThat(shop.release("1.0.0"))
                .satisfiesExactly(
                        warning -> assertThat(warning).contains("Section 010", "never deployed"),
                        warning -> assertThat(warning).endsWith("before each: view `v`."));
    }

    @Test
    void aTableInASectionThatIsNeverDeployedIsRefused() {
        Workshop shop = released();
        rewrite(shop.project().developmentFile(), text -> text + "CREATE TABLE c (id INT);");
        assertThatThrownBy(() -> shop.ship("1.1.0")).hasMessageContainingAll("Section 920", "never deployed");

        rewrite(
                shop.project().developmentFile(),
                text -> text.replace("SELECT 1, 1, 1;", "SELECT 1, 1, 1; CREATE TABLE d (id INT);"));
        assertThatThrownBy(() -> shop.release("1.2.0")).hasMessageContainingAll("Section 910", "would leave out");
    }

    @Test
    void layoutIsNoChangeAndAChangeCanBeDeclaredHarmless() {
        Workshop shop = released()
                .develop(
                        "140",
                        "-- new\ncreate table `shop`.`a`(\n`id` int, /* c */ note char(9) default 'x');\nCREATE TABLE shop.b (id INT)");
        assertThat(shop.release("1.1.0")).isEmpty();

        shop.develop("140", TABLES.replace("INT", "INTEGER")).ship("1.2.0", "240", "-- MSM-NO-TABLE-CHANGES");
        String script = read(shop.script("1.2.0"));
        assertThat(shop.generate()).isEmpty();
        assertThat(read(shop.script("1.2.0"))).isEqualTo(script);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DELIMITER %%",
                "USE shop;",
                "ALTER ALGORITHM=MERGE VIEW v AS SELECT 1;",
                "LOCK TABLES a WRITE;",
                "LOAD DATA INFILE 'f' INTO TABLE a;",
                "CREATE DEFINER=user@localhost TRIGGER t BEFORE INSERT ON a FOR EACH ROW DO 1;",
                "IF 1 THEN DROP FUNCTION f; END IF;",
                "DO 'open;"
            })
    void whatNoProcedureCanHoldIsRefusedWithItsLine(String sql) {
        Workshop shop = released();
        shop.release("1.1.0");
        shop.update("240", "UPDATE a USE INDEX (i) SET event = 1;\n" + sql);
        int line = read(shop.lastUpdate()).lines().toList().lastIndexOf(sql) + 1;

        assertThatThrownBy(shop::generate).hasMessageContaining("ine " + line + " of " + shop.lastUpdate());
    }

    @Test
    void refusesUpdatesThatWouldRunInTheWrongOrder() throws IOException {
        Workshop shop = released()
                .develop("150", "CREATE FUNCTION f() RETURNS INT RETURN 1;")
                .develop("170", "CREATE ROLE IF NOT EXISTS r1, 'r2';")
                .develop("130", "CREATE PROCEDURE msm_help() DO 1;");
        shop.release("1.1.0");
        shop.update("270", "GRANT SELECT ON a TO r2;")
                .update("290", "DROP FUNCTION IF EXISTS shop.F;")
                .update("230", "CREATE PROCEDURE msm_help() DO 2;");

        assertThatThrownBy(shop::generate)
                .hasMessageContainingAll(
                        "role `r2`", "270 runs before 170", "function `f`", "belongs in section 260", "another body");
        Files.delete(shop.lastUpdate());
        assertThatThrownBy(shop::generate).hasMessageContaining("shop_1.0.0_to_1.1.0.sql is missing");
    }

    @Test
    void warnsOfWhatAnUpgradeWouldLeaveBehind() {
        Workshop shop = new Workshop(parent, "shop")
                .develop("140", TABLES)
                .develop("150", "CREATE VIEW v AS SELECT 1;\nCREATE VIEW w AS SELECT 1;")
                .develop("170", "GRANT SELECT, INSERT ON shop.a TO r;")
                .ship("1.0.0");
        shop.develop("140", TABLES.replace("INT", "BIGINT"))
                .develop("150", "")
                .develop("170", "GRANT SELECT ON shop.a TO r;")
                .release("1.1.0");
        shop.update("240", "ALTER TABLE a MODIFY id BIGINT; DROP VIEW w;");
        rewrite(shop.lastUpdate(), text -> text + SectionId.OBSOLETE.around("CREATE VIEW x AS SELECT 1;"));

        assertThat(shop.generate())
                .satisfiesExactly(
                        warning -> assertThat(warning).contains("Section 250", "never deployed"),
                        warning -> assertThat(warning).endsWith("changed tables: `b`."),
                        warning -> assertThat(warning).endsWith(": view `v`."),
                        warning -> assertThat(warning).endsWith(": insert on a for `r`."));
    }

    @Test
    void aScriptIsStaleAfterAnEditButNotAfterAChangeOfLineEnds() {
        Workshop shop = released().ship("1.1.0");
        shop.image().keySet().forEach(file -> rewrite(file, text -> "\uFEFF" + text.replace("\n", "\r\n")));
        assertThat(DeploymentScript.open(shop.project(), null).version()).hasToString("1.1.0");

        shop.update("240", "DELETE FROM a;");
        assertThatThrownBy(() -> DeploymentScript.open(shop.project(), null)).hasMessageContaining("is stale");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"T": "a; DROP"} | cannot go into SQL
            {"T": "A"}       | does not match
            {"U": "a"}       | declares no placeholder U
            """)
    void refusesAValueThatAPlaceholderCannotTake(String given, String message) {
        Workshop shop = new Workshop(parent, "s");
        rewrite(
                shop.folder.resolve("msm.project.json"),
                old ->
                        "{\"schemaName\": \"s\", \"substitutions\": {\"T\": {\"default\": \"d\", \"pattern\": \"[a-z]\"}}}");

        assertThat(shop.project().settings().placeholders(null).applyTo("t_/*<msm:T>*/"))
                .isEqualTo("t_d");
        assertThatThrownBy(() -> shop.project().settings().placeholders(Json.MAPPER.readTree(given)))
                .hasMessageContaining(message);
    }
}
