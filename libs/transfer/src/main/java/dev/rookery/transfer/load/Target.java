package dev.rookery.transfer.load;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.masking.value.Refusals;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.format.Manifest;
import dev.rookery.transfer.option.LoadOptions;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.server.Errors;
import dev.rookery.transfer.server.ServerVersion;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Account;
import dev.rookery.transfer.sql.SchemaObject;
import org.jspecify.annotations.Nullable;

/** A server opened for a load or a copy, and the checks of it that need no more than the manifest. */
public final class Target {
    private Target() {}

    public static void requireWritable(Endpoint endpoint) {
        if (endpoint.readOnly()) {
            throw new RookeryException(
                    ErrorCode.READ_ONLY,
                    "The connection to " + endpoint.uri() + " is read-only, so nothing can be loaded through it.",
                    "Use a connection that takes writes.");
        }
    }

    /** For work that runs SQL which masking does not follow, such as a dump's views, triggers and events. */
    public static void requireUnmasked(Endpoint endpoint, String source) {
        if (!endpoint.mask().isEmpty()) {
            throw Refusals.of(
                    "the SQL of " + source + " could copy or rename the protected columns of " + endpoint.uri(),
                    "Use a connection without mask rules.");
        }
    }

    /** unique_checks stays on: without it, MariaDB takes a bulk path that is no faster and can drop rows. */
    public static void hire(Crew crew, LoadOptions options, boolean tzUtc) {
        requireUnmasked(crew.endpoint(), "a dump or copy");
        crew.hire(options.threads(), session -> {
            ServerVersion version = session.version();
            session.execute("SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES"
                    + (options.ignoreVersion() ? "" : ",NO_ENGINE_SUBSTITUTION")
                    + "', foreign_key_checks = 0, unique_checks = 1, sql_notes = 1, innodb_lock_wait_timeout = 3600"
                    + (tzUtc ? ", time_zone = '+00:00'" : "")
                    + (version.mariaDb() ? ", check_constraint_checks = 0, innodb_strict_mode = 0" : "")
                    + (version.isMariaDb(10, 10) || version.isMySql(8, 0)
                            ? ", explicit_defaults_for_timestamp = 1"
                            : "")
                    + (options.skipBinlog() ? ", sql_log_bin = 0" : ""));
            options.sessionInitSql().forEach(sql -> Errors.at("sessionInitSql", () -> session.execute(sql)));
        });
    }

    /**
     * @param id as MySQL Shell names a server. It is 1 on most MariaDB servers
     * @param place tells such servers apart
     * @param birth tells a MariaDB server from one that was rebuilt in its place; null if the account cannot see it
     */
    record Identity(String id, String place, @Nullable String birth) {
        /** InnoDB gives the time at which the table's file was made, so a copy of a data folder has a later one. */
        private static final String BIRTH = """
                SELECT UNIX_TIMESTAMP(CREATE_TIME) FROM information_schema.TABLES
                WHERE TABLE_SCHEMA = 'mysql' AND TABLE_NAME = 'innodb_table_stats' AND CREATE_TIME IS NOT NULL""";

        static Identity of(Session session) {
            return new Identity(
                    session.value(session.version().mariaDb() ? "SELECT @@server_id" : "SELECT @@server_uuid"),
                    session.value("SELECT HEX(CRC32(CONCAT_WS(':', @@hostname, @@port, @@datadir)))"),
                    session.version().mariaDb()
                            ? session.column(BIRTH).stream().findFirst().orElse(null)
                            : null);
        }
    }

    static void check(Session session, Manifest manifest, LoadOptions options, boolean loadsRows, Attempt attempt) {
        ServerVersion from =
                ServerVersion.parse(requireNonNullElse(manifest.variable("version"), manifest.serverVersion()));
        ServerVersion to = session.version();
        if (from.mariaDb() != to.mariaDb() || Math.abs(from.generation() - to.generation()) > 1) {
            String gap = "The data is from %s and the target is %s.".formatted(from, to);
            if (!options.ignoreVersion()) {
                throw new RookeryException(
                        ErrorCode.UNSUPPORTED, gap, "Set ignoreVersion to try anyway; definitions are not translated.");
            }
            attempt.note(gap + " Definitions are run as they are.");
        }
        String letterCase = manifest.variable("lower_case_table_names");
        String own = session.value("SELECT @@lower_case_table_names");
        if (letterCase != null && !letterCase.equals(own)) {
            throw new RookeryException(
                    ErrorCode.UNSUPPORTED,
                    "lower_case_table_names is %s at the source and %s at the target.".formatted(letterCase, own),
                    "Use a target that was set up with the same value.");
        }
        if (loadsRows) {
            requireLocalInfile(session);
        }
    }

    public static void requireLocalInfile(Session session) {
        if (!session.value("SELECT @@local_infile").equals("1")) {
            throw new RookeryException(
                    ErrorCode.BAD_CONFIGURATION,
                    "The target has local_infile off, and rows are loaded with LOAD DATA LOCAL.",
                    "Run `SET GLOBAL local_infile = ON` there, then start the task again.");
        }
    }

    public static void drop(Session session, SchemaObject object) {
        Errors.at(object, () -> {
            boolean inOracleMode = object.kind().isPackage();
            if (inOracleMode) {
                session.execute("SET @rookery_mode = @@sql_mode, sql_mode = 'ORACLE'");
            }
            session.execute("DROP " + object.kind().keyword() + " IF EXISTS " + object.quoted());
            if (inOracleMode) {
                session.execute("SET sql_mode = @rookery_mode");
            }
        });
    }

    public static void drop(Session session, Account account) {
        session.execute((account.host() == null ? "DROP ROLE IF EXISTS " : "DROP USER IF EXISTS ") + account);
    }
}
