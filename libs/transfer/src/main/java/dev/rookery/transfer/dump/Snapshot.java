package dev.rookery.transfer.dump;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.format.Manifest;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.server.Errors;
import dev.rookery.transfer.server.Row;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Puts every reading session at one point in time, and keeps definitions from changing until the end if it can. */
final class Snapshot {
    private static final List<String> GRANT_TABLES = List.of(
            "user",
            "global_priv",
            "db",
            "tables_priv",
            "columns_priv",
            "procs_priv",
            "proxies_priv",
            "roles_mapping",
            "role_edges",
            "default_roles",
            "global_grants");

    private final Crew crew;
    private final Attempt attempt;
    private @Nullable Session readLock;
    private @Nullable Session ddlLock;
    private Manifest.LogPosition position = new Manifest.LogPosition("", 0, "");

    Snapshot(Crew crew, Attempt attempt) {
        this.crew = crew;
        this.attempt = attempt;
    }

    /** Writers wait from here until {@link #letWritersGo}. */
    void take(Supplier<Inventory> inventory, boolean withAccounts) {
        boolean mariaDb = crew.lead().version().mariaDb();
        ddlLock = startBackup();
        Session locker = crew.open();
        readLock = locker;
        boolean global = tryLock(locker, "FLUSH NO_WRITE_TO_BINLOG TABLES WITH READ LOCK");
        if (!global) {
            lockTables(locker, inventory.get(), withAccounts);
        }
        for (Session session : crew.workers()) {
            session.execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ");
            session.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
        }
        readPosition();
        if (ddlLock != null && mariaDb) {
            lock(ddlLock, "BACKUP STAGE BLOCK_DDL");
        }
    }

    boolean blocksDdl() {
        return ddlLock != null;
    }

    void letWritersGo() {
        if (readLock != null) {
            readLock.execute("UNLOCK TABLES");
            readLock = null;
        }
    }

    /** Fails if the lock was lost meanwhile. */
    void end() {
        if (ddlLock != null) {
            ddlLock.execute(ddlLock.version().mariaDb() ? "BACKUP STAGE END" : "UNLOCK INSTANCE");
            ddlLock = null;
        }
    }

    Manifest.LogPosition position() {
        return position;
    }

    void readPosition() {
        Session session = crew.lead();
        String gtids = session.value(
                session.version().mariaDb() ? "SELECT @@gtid_current_pos" : "SELECT @@global.gtid_executed");
        position = new Manifest.LogPosition("", 0, gtids);
        if (!session.value("SELECT @@log_bin").equals("1")) {
            return;
        }
        try {
            Row log = session.query(session.version().isMySql(8, 2) ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS")
                    .getFirst();
            position = new Manifest.LogPosition(log.text(0), log.number(1), gtids);
        } catch (RookeryException e) {
            if (!Errors.isDenied(e)) {
                throw e;
            }
            attempt.warn("The account may not read the binary log's position, so the dump has none.");
        }
    }

    /** Comes before the read lock: MariaDB has one backup lock, and waiting for it then would stall every writer. */
    private @Nullable Session startBackup() {
        Session session = crew.open();
        if (!session.version().isMariaDb(10, 4)) {
            return session.version().isMySql(8, 0) && tryLock(session, "LOCK INSTANCE FOR BACKUP") ? session : null;
        }
        try {
            session.execute("SET lock_wait_timeout = 1");
            session.execute("BACKUP STAGE START");
            session.execute("SET lock_wait_timeout = " + Session.LOCK_WAIT_SECONDS);
            return session;
        } catch (RookeryException e) {
            if (Errors.isDenied(e) || Errors.numberOf(e) == Errors.LOCK_WAIT_TIMEOUT) {
                return null;
            }
            throw e;
        }
    }

    private void lockTables(Session locker, Inventory inventory, boolean withAccounts) {
        List<String> tables = new ArrayList<>(
                inventory.tables().stream().map(table -> table.id().quoted()).toList());
        if (withAccounts) {
            locker.column("SHOW TABLES FROM mysql").stream()
                    .filter(GRANT_TABLES::contains)
                    .forEach(name -> tables.add(Names.quote("mysql", name)));
        }
        if (!tables.isEmpty() && !tryLock(locker, "LOCK TABLES " + String.join(" READ, ", tables) + " READ")) {
            throw new RookeryException(
                    ErrorCode.STATEMENT_FAILED,
                    "The account may take neither the global read lock nor locks on the tables, so there is no one point in time to read at.",
                    "Grant it RELOAD or LOCK TABLES, or set the option consistent to false.");
        }
        attempt.note("The account lacks RELOAD, so the snapshot was taken under locks on the tables.");
    }

    private boolean tryLock(Session session, String sql) {
        try {
            lock(session, sql);
            return true;
        } catch (RookeryException e) {
            if (Errors.isDenied(e)) {
                return false;
            }
            throw e;
        }
    }

    private void lock(Session session, String sql) {
        try {
            crew.waitFor(session, sql);
        } catch (RookeryException e) {
            if (Errors.numberOf(e) != Errors.LOCK_WAIT_TIMEOUT) {
                throw e;
            }
            List<String> blockers = session.column("""
                    SELECT CONCAT(ID, ' of ', USER, ' (', COMMAND, ' for ', TIME, ' s)') FROM information_schema.PROCESSLIST
                    WHERE TIME >= %d AND ID <> CONNECTION_ID() AND USER NOT IN ('system user', 'event_scheduler') AND ID NOT IN (%s)
                    ORDER BY COMMAND = 'Sleep', TIME DESC LIMIT 10""".formatted(
                            Session.LOCK_WAIT_SECONDS - 1,
                            Names.list(crew.workers().stream().map(Session::id).toList())));
            throw new RookeryException(
                    ErrorCode.TIMED_OUT,
                    "The snapshot's lock was not granted in %d s. These sessions are older than that: %s."
                            .formatted(
                                    Session.LOCK_WAIT_SECONDS,
                                    blockers.isEmpty() ? "none that the account can see" : Names.list(blockers)),
                    "End the one that holds a lock, or set the option consistent to false.",
                    e);
        }
    }
}
