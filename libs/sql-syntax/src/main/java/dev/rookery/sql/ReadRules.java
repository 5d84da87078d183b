package dev.rookery.sql;

import java.util.List;
import java.util.regex.Pattern;

/**
 * What makes a read in one dialect.
 *
 * @param queries the words that open a query
 * @param reports other words that may open a statement
 * @param planners those of the reports that show a statement's plan without running it
 * @param functions the functions that wait, lock, write or reach outside the database; a star stands for any letters
 * @param words refused wherever they stand unquoted
 */
record ReadRules(
        List<String> queries, List<String> reports, List<String> planners, Pattern functions, List<String> words) {
    private static final ReadRules MYSQL_FAMILY =
            of("SELECT WITH VALUES TABLE", "SHOW DESCRIBE DESC EXPLAIN ANALYZE", "DESCRIBE DESC EXPLAIN", """
            SLEEP BENCHMARK LOAD_FILE GET_LOCK RELEASE_LOCK RELEASE_ALL_LOCKS NEXTVAL SETVAL MASTER_POS_WAIT MASTER_GTID_WAIT
            SOURCE_POS_WAIT WAIT_FOR_EXECUTED_GTID_SET SYS_EXEC SYS_EVAL""", "");

    private static final ReadRules SQLITE =
            of("SELECT WITH VALUES", "EXPLAIN", "EXPLAIN", "LOAD_EXTENSION READFILE WRITEFILE EDIT FTS3_TOKENIZER", "");

    private static final ReadRules POSTGRESQL = of("SELECT WITH VALUES TABLE", "SHOW EXPLAIN", "EXPLAIN", """
            DBLINK* QUERY_TO_XML* CURSOR_TO_XML* TS_STAT TS_REWRITE CROSSTAB* CONNECTBY XPATH_TABLE LO_IMPORT LO_EXPORT SET_CONFIG
            NEXTVAL SETVAL PG_SLEEP* PG_ADVISORY* PG_TRY_ADVISORY* PG_READ_*FILE* PG_STAT_FILE PG_LS_* PG_FILE_WRITE PG_FILE_RENAME
            PG_FILE_UNLINK PG_TERMINATE_BACKEND PG_CANCEL_BACKEND PG_RELOAD_CONF PG_ROTATE_LOGFILE* PG_PROMOTE PG_SWITCH_WAL PG_CREATE_*
            PG_DROP_* PG_COPY_*_SLOT PG_LOGICAL_EMIT_MESSAGE PG_LOGICAL_SLOT_GET_* PG_REPLICATION_SLOT_ADVANCE PG_NOTIFY
            PG_REPLICATION_ORIGIN_ADVANCE PG_STAT_RESET* PG_STAT_STATEMENTS_RESET PG_BACKUP_ST* PG_START_BACKUP PG_STOP_BACKUP
            PG_WAL_REPLAY_PAUSE PG_WAL_REPLAY_RESUME""", "");

    // A statement needs no semicolon there, so any word that could start another is refused.
    private static final ReadRules SQLSERVER = of("SELECT WITH", "", "", """
            XP_* FN_XE_*_READ_FILE FN_GET_AUDIT_FILE* FN_TRACE_GETTABLE FN_DUMP_DBLOG DM_OS_ENUMERATE_FILESYSTEM DM_OS_FILE_EXISTS""", """
            INSERT UPDATE DELETE MERGE TRUNCATE WRITETEXT UPDATETEXT CREATE ALTER DROP ADD TRIGGER GRANT REVOKE DENY BEGIN COMMIT
            ROLLBACK SAVE TRAN TRANSACTION EXEC EXECUTE SET SETUSER REVERT USE DBCC BACKUP RESTORE DUMP LOAD BULK KILL SHUTDOWN WAITFOR
            RECONFIGURE CHECKPOINT DECLARE OPEN CLOSE DEALLOCATE WHILE GOTO RAISERROR RECEIVE CONVERSATION OPENROWSET OPENQUERY
            OPENDATASOURCE UPDLOCK XLOCK TABLOCK TABLOCKX HOLDLOCK""");

    private static final ReadRules CLICKHOUSE =
            of("SELECT WITH", "SHOW DESCRIBE DESC EXPLAIN EXISTS", "EXPLAIN", """
            SLEEP SLEEPEACHROW URL FILE FILESYSTEM S3 GCS OSS COSN HDFS HIVE AZUREBLOBSTORAGE REMOTE REMOTESECURE MYSQL POSTGRESQL
            MONGODB REDIS SQLITE JDBC ODBC EXECUTABLE ARROWFLIGHT YTSAURUS CATBOOSTEVALUATE ICEBERGS3* ICEBERGAZURE* ICEBERGHDFS*
            ICEBERGLOCAL* ICEBERG DELTALAKE* HUDI* PAIMON* *CLUSTER CLUSTERALLREPLICAS EVAL""", "");

    static ReadRules of(Dialect dialect) {
        return switch (dialect) {
            case MARIADB, MYSQL -> MYSQL_FAMILY;
            case SQLITE -> SQLITE;
            case POSTGRESQL -> POSTGRESQL;
            case SQLSERVER -> SQLSERVER;
            case CLICKHOUSE -> CLICKHOUSE;
        };
    }

    private static ReadRules of(String queries, String reports, String planners, String functions, String words) {
        Pattern names = Pattern.compile(String.join("|", list(functions)).replace("*", ".*"), Pattern.CASE_INSENSITIVE);
        return new ReadRules(list(queries), list(reports), list(planners), names, list(words));
    }

    private static List<String> list(String words) {
        return words.isEmpty() ? List.of() : List.of(words.split("\\s+"));
    }
}
