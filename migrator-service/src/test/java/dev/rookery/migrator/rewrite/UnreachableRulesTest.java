package dev.rookery.migrator.rewrite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.SchemaObject;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The rules that rules.sql cannot reach, as they need key management or a later MariaDB than the tests have. */
class UnreachableRulesTest {
    private static final SourceFacts SOURCE = new SourceFacts("8.4.0", Map.of(), Map.of(), List.of(), Set.of());
    private static final String TABLE =
            "CREATE TABLE `t` (`a` int) ENGINE=InnoDB COLLATE=utf8mb4_0900_ai_ci /*!80016 ENCRYPTION='Y' */";

    @Test
    void aTargetWithKeysAndMySqlsCollationsKeepsBoth() {
        Site site = site(new SchemaObject(ObjectKind.TABLE, "s", "t"), new Abilities() {
            @Override
            boolean encrypts() {
                return true;
            }

            @Override
            boolean hasCollation(String name) {
                return true;
            }
        });

        assertThat(rewrite(TABLE, site))
                .isEqualToIgnoringWhitespace(
                        "CREATE TABLE `t` (`a` int) ENGINE=InnoDB COLLATE=utf8mb4_0900_ai_ci ENCRYPTED=YES");
        assertThat(site.findings)
                .map(finding -> finding.feature().id() + " " + finding.verdict())
                .containsExactly("table_encryption INFO", "aliased_0900_collation INFO");
    }

    @Test
    void withoutKeysEncryptionBlocksAndOnceAcceptedLeavesNothingOut() {
        Site table = site(new SchemaObject(ObjectKind.TABLE, "s", "t"), new Abilities());
        Site schema = site(null, new Abilities());

        assertThat(rewrite(TABLE, table)).doesNotContain("ENCRYPT");
        assertThat(rewrite("CREATE DATABASE `s` /*!80016 DEFAULT ENCRYPTION='Y' */", schema))
                .isEqualTo("CREATE DATABASE `s`");
        assertThat(table.obstacle()).isNull();
        assertThat(table.findings)
                .anyMatch(finding -> finding.feature() == Feature.TABLE_ENCRYPTION
                        && finding.verdict().blocks());
        assertThat(schema.findings)
                .anyMatch(finding -> finding.feature() == Feature.SCHEMA_DEFAULT_ENCRYPTION
                        && finding.verdict().blocks());
    }

    private static Site site(SchemaObject object, Abilities target) {
        return new Site(
                SOURCE, target, new Policy(Policy.Stripping.MISSING, Set.of(), Set.of()), "s", Set.of(), object);
    }

    private static String rewrite(String sql, Site site) {
        return Rules.apply(VersionComments.unwrap(sql.getBytes(UTF_8), "", SOURCE), site)
                .toString();
    }
}
