package dev.rookery.migrator.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.migrator.MigratorTools.Mode;
import dev.rookery.migrator.rewrite.Feature;
import dev.rookery.transfer.server.Checksum;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What to migrate, and how. It holds only keys that are acted on, each with a sound value, and so no secret. */
public record Config(Mode mode, Map<String, String> env) {
    /** Also a key that is misspelled, or that is not acted on, since those are stored too. */
    private static final Pattern PASSWORD = Pattern.compile("(?i)(.*_)?(PASS|PASSWD|PASSWORD|PASSPHRASE|PWD)");

    private static final Set<String> SYSTEM_SCHEMAS =
            Set.of("mysql", "sys", "information_schema", "performance_schema");

    /** Refuses all that is wrong at once. What is merely missing waits for {@link #requireComplete}. */
    public static Config of(Mode mode, Map<String, String> given) {
        List<String> problems = new ArrayList<>();
        Map<String, String> known = new TreeMap<>();
        given.forEach((name, written) -> {
            String value = written.strip();
            if (PASSWORD.matcher(name.strip()).matches() && !written.isEmpty()) {
                problems.add(name + " holds a password, and passwords come only from the configured connections");
            } else if (name.equals("INSTALL_TARGET_MARIADB") && Key.isOn(value)) {
                problems.add("INSTALL_TARGET_MARIADB is on, and Rookery installs no server on a host");
            }
            Key.named(name)
                    .ifPresent(
                            key -> key.objection(value).ifPresentOrElse(problems::add, () -> known.put(name, value)));
        });
        Config config = new Config(mode, known);
        config.schemas().stream()
                .filter(schema -> SYSTEM_SCHEMAS.contains(schema.toLowerCase(Locale.ROOT)))
                .forEach(schema -> problems.add(schema + " is a system schema, which is not migrated"));
        config.list(Key.ACCEPT_FINDINGS).stream()
                .filter(id -> Feature.named(id).isEmpty())
                .forEach(id ->
                        problems.add("ACCEPT_FINDINGS names " + id + ", which is not the feature of any finding"));
        refuse(problems);
        return config;
    }

    public static List<String> ignoredKeys(Map<String, String> given) {
        return given.keySet().stream()
                .filter(name ->
                        Key.named(name).isEmpty() && !PASSWORD.matcher(name).matches())
                .sorted()
                .toList();
    }

    public void requireComplete() {
        List<String> missing = new ArrayList<>();
        if (readsSource() && !has(Key.SRC_HOST)) {
            missing.add("SRC_HOST and SRC_ADMIN_USER");
        }
        if (readsSource() && schemas().isEmpty()) {
            missing.add("SRC_DBS");
        }
        if (hasTarget() && !has(Key.TGT_HOST)) {
            missing.add("TGT_HOST and TGT_ADMIN_USER");
        }
        if (mode.replicates() && !has(Key.REPL_USER)) {
            missing.add("REPL_USER");
        }
        if (mode.replicates() && has(Key.SRC_BINLOG_FILE) != has(Key.SRC_BINLOG_POS)) {
            missing.add("SRC_BINLOG_FILE and SRC_BINLOG_POS together");
        }
        if (!readsSource() && !has(Key.STAGED_DUMP_DIR)) {
            missing.add("STAGED_DUMP_DIR for load_only");
        }
        refuse(missing.stream()
                .map(keys -> "the mode " + mode.id() + " needs " + keys)
                .toList());
    }

    public boolean has(Key key) {
        return !env.getOrDefault(key.name(), "").isEmpty();
    }

    public String text(Key key) {
        return has(key) ? env.getOrDefault(key.name(), "") : key.fallback;
    }

    public boolean is(Key key, String choice) {
        return text(key).equalsIgnoreCase(choice);
    }

    public boolean flag(Key key) {
        return Key.isOn(text(key));
    }

    public long number(Key key) {
        return Long.parseLong(text(key));
    }

    public List<String> schemas() {
        return list(has(Key.SRC_DBS) ? Key.SRC_DBS : Key.SRC_DB);
    }

    public Set<Feature> accepted() {
        return list(Key.ACCEPT_FINDINGS).stream()
                .flatMap(id -> Feature.named(id).stream())
                .collect(Collectors.toSet());
    }

    public boolean readsSource() {
        return mode != Mode.STAGED || !is(Key.STAGED_PHASE, "load_only");
    }

    public boolean hasTarget() {
        return mode != Mode.INPLACE && (mode != Mode.STAGED || !is(Key.STAGED_PHASE, "dump_only"));
    }

    /** Equal for two configurations of which one may finish what the other began. */
    public String fingerprint() {
        List<String> parts = new ArrayList<>(List.of(
                schemas().stream().sorted().toList().toString(),
                accepted().stream().sorted().toList().toString(),
                is(Key.STRIP_DEFINERS, "auto") + "/" + flag(Key.STRIP_DEFINERS) + "/" + flag(Key.MIGRATE_APP_USERS),
                text(Key.STAGED_DUMP_DIR),
                text(Key.INPLACE_BACKUP_DIR)));
        Stream.of(Key.SRC_HOST, Key.SRC_PORT, Key.TGT_HOST, Key.TGT_PORT, Key.STAGED_PHASE)
                .forEach(key -> parts.add(text(key).toLowerCase(Locale.ROOT)));
        return Checksum.fingerprint(String.join("\n", parts).getBytes(UTF_8));
    }

    static void refuse(List<String> problems) {
        if (!problems.isEmpty()) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The migration's configuration is refused: " + String.join("; ", problems) + ".",
                    "Correct it with migrator.set_config. Nothing was written.");
        }
    }

    private List<String> list(Key key) {
        return Stream.of(text(key).split(","))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .distinct()
                .toList();
    }
}
