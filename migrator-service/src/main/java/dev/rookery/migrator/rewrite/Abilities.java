package dev.rookery.migrator.rewrite;

import dev.rookery.sql.lex.Vocabulary;
import dev.rookery.transfer.sql.Account;
import dev.rookery.transfer.sql.SchemaObject;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * What the target can do. As it stands, this is a plain MariaDB 10.11, for a precheck that comes before there is a
 * target; {@link ProbedAbilities} asks a real one. Names are in lower case.
 */
public class Abilities {
    /** @param refusal empty if the statement is sound */
    record Judgement(Optional<Probes.Refusal> refusal) {}

    String version() {
        return "10.11.0-MariaDB";
    }

    Map<String, String> settings() {
        return Map.of();
    }

    boolean hasCollation(String name) {
        return name.contains("_uca1400_")
                ? Collations.UCA_LANGUAGES.stream().anyMatch(language -> name.contains("_uca1400_" + language))
                : !name.contains("_0900_") && !name.startsWith("gb18030") && !name.contains("_tolower_");
    }

    /** Of a character set that is named alone. */
    Optional<String> defaultCollation(String charset) {
        return Optional.empty();
    }

    boolean hasEngine(String name) {
        return List.of("innodb", "myisam", "memory", "csv", "mrg_myisam").contains(name);
    }

    boolean hasMode(String flag) {
        return !flag.equals("time_truncate_fractional");
    }

    boolean hasBuiltIn(String function) {
        return Vocabulary.builtInFunctions().contains(function.toUpperCase(Locale.ROOT));
    }

    boolean takesCall(String function, int arguments) {
        return hasBuiltIn(function);
    }

    boolean hasVectors() {
        return false;
    }

    boolean encrypts() {
        return false;
    }

    boolean hasTimeZone(String zone) {
        return true;
    }

    /** A table, view or function outside the migrated schemas. */
    boolean has(SchemaObject object) {
        return true;
    }

    /** Whether an object can be given this definer now. */
    boolean hasAccount(Account account) {
        return true;
    }

    boolean setsDefiners() {
        return true;
    }

    /** Empty if the server cannot be asked, so that Rookery's own parser decides. */
    Optional<Judgement> parse(String statement, String sqlMode) {
        return Optional.empty();
    }

    /** @param definition what follows the name in a CREATE TEMPORARY TABLE */
    Optional<Probes.Refusal> tryTable(String definition) {
        return Optional.empty();
    }
}
