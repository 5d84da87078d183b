package dev.rookery.migrator.config;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The keys of {@code env} that are acted on. An empty value stands for the default. */
@SuppressWarnings("ImmutableEnumChecker") // The tests of a kind hold no state.
public enum Key {
    SRC_HOST("", Kind.TEXT, "The MySQL server, as its configured connection names it"),
    SRC_PORT("3306", Kind.number(1, 65_535), "Its port"),
    SRC_ADMIN_USER("", Kind.TEXT, "The account that reads it"),
    SRC_USER("", Kind.TEXT, "Stands in for SRC_ADMIN_USER"),
    SRC_DBS("", Kind.TEXT, "The schemas, separated by commas"),
    SRC_DB("", Kind.TEXT, "Stands in for SRC_DBS"),
    SRC_SSL_MODE(
            "DISABLED",
            Kind.oneOf("DISABLED", "PREFERRED", "REQUIRED", "VERIFY_CA", "VERIFY_IDENTITY"),
            "The least that the source's connection must demand"),
    TGT_HOST("", Kind.TEXT, "The MariaDB server"),
    TGT_PORT("3306", Kind.number(1, 65_535), "Its port"),
    TGT_ADMIN_USER("", Kind.TEXT, "The account that writes to it"),
    TGT_USER("", Kind.TEXT, "Stands in for TGT_ADMIN_USER"),
    ALLOW_ROOT_USERS("0", Kind.FLAG, "Lets either account be root"),
    ALLOW_TARGET_DB_OVERWRITE("0", Kind.FLAG, "Drops schemas that the target already has"),
    ALLOW_SOURCE_WRITES("0", Kind.FLAG, "Accepts that writes after the snapshot do not arrive"),
    STRIP_DEFINERS("auto", Kind.FLAG.or("auto"), "1 strips all definers, 0 none, auto those that the target will lack"),
    ACCEPT_FINDINGS("", Kind.TEXT, "Features whose blocking findings are accepted, separated by commas"),
    VALIDATE("checksum", Kind.oneOf("checksum", "count"), "What is compared of each table's rows"),
    COPY_THREADS("4", Kind.number(1, 64), "Sessions on each server"),
    MIGRATE_APP_USERS("0", Kind.FLAG, "Moves accounts, roles and grants too"),
    PORT_SHA2_PASSWORDS("1", Kind.FLAG, "Keeps caching_sha2_password hashes where the target has that plugin"),
    PORT_SHA2_INSTALL_PLUGIN("0", Kind.FLAG, "Installs that plugin on the target"),
    STAGED_PHASE(
            "dump_and_load",
            Kind.oneOf("dump_and_load", "dump_only", "load_only"),
            "Which half of a staged migration runs"),
    STAGED_DUMP_DIR("", Kind.TEXT, "The dump's folder; <out>/dumps if empty"),
    STAGED_COMPRESS("1", Kind.FLAG, "Compresses the dump with zstd"),
    STAGED_PARALLEL("4", Kind.number(1, 64), "Sessions that dump"),
    STAGED_LOAD_PARALLEL("1", Kind.number(1, 64), "Sessions that load"),
    STAGED_VERIFY_CHECKSUM("1", Kind.FLAG, "Checks each file's SHA-256 before the load"),
    STAGED_DISK_HEADROOM_FACTOR("2", Kind.FACTOR, "The free space that a dump needs, as a multiple of the data's size"),
    INPLACE_BACKUP_DIR("", Kind.TEXT, "The backup's folder; <out>/backup if empty"),
    REPL_USER("", Kind.TEXT, "The source's replication account"),
    SRC_BINLOG_FILE("", Kind.TEXT, "Where replication starts, in place of the snapshot's position"),
    SRC_BINLOG_POS("", Kind.number(4, Long.MAX_VALUE), "The position in that file"),
    BINLOG_MAX_LAG_SECS("30", Kind.number(0, 86_400), "The most lag that passes"),
    BINLOG_VERIFY_TIMEOUT_SECS("90", Kind.number(1, 604_800), "How long the replica has to get there"),
    BINLOG_VERIFY_POLL_SECS("3", Kind.number(0, 3_600), "The pause between its checks"),
    BINLOG_AUTO_FIX_SERVER_ID("1", Kind.FLAG, "Changes the target's server_id if it equals the source's"),
    TGT_SERVER_ID("", Kind.number(1, 4_294_967_295L), "The id that it then gets"),
    BINLOG_MASTER_SSL("0", Kind.FLAG, "Replicates over TLS"),
    BINLOG_MASTER_SSL_VERIFY_SERVER_CERT(
            "", Kind.FLAG, "Verifies the source's certificate; by default if the account's connection does"),
    BINLOG_SRC_SSL_CA("", Kind.TEXT, "The CA file for that, on the target's machine");

    final String fallback;
    final String doc;
    private final Kind kind;

    Key(String fallback, Kind kind, String doc) {
        this.fallback = fallback;
        this.kind = kind;
        this.doc = doc;
    }

    static Optional<Key> named(String name) {
        return Stream.of(values()).filter(key -> key.name().equals(name)).findFirst();
    }

    static boolean isOn(String value) {
        return List.of("1", "true", "yes", "on").contains(value.toLowerCase(Locale.ROOT));
    }

    Optional<String> objection(String value) {
        return value.isEmpty() || kind.test().test(value)
                ? Optional.empty()
                : Optional.of("%s must be %s, not \"%.60s\"".formatted(this, kind.expected(), value));
    }

    private record Kind(String expected, Predicate<String> test) {
        static final Kind TEXT =
                new Kind("text on one line", value -> value.chars().noneMatch(Character::isISOControl));
        static final Kind FLAG = new Kind(
                "1 or 0",
                oneOf("1", "true", "yes", "on", "0", "false", "no", "off").test());
        static final Kind FACTOR = new Kind("a number such as 1.5", value -> value.matches("\\d{1,9}(\\.\\d{1,9})?"));

        static Kind number(long least, long most) {
            return new Kind(
                    "a whole number from " + least + (most == Long.MAX_VALUE ? " up" : " to " + most),
                    value -> value.matches("\\d{1,18}")
                            && Long.parseLong(value) >= least
                            && Long.parseLong(value) <= most);
        }

        static Kind oneOf(String... choices) {
            return new Kind(
                    "one of " + String.join(", ", choices),
                    value -> Stream.of(choices).anyMatch(value::equalsIgnoreCase));
        }

        Kind or(String word) {
            return new Kind(expected + " or " + word, test.or(word::equalsIgnoreCase));
        }
    }
}
