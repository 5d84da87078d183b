package dev.rookery.db.connection;

import dev.rookery.access.profile.Profile;
import dev.rookery.access.uri.DatabaseKind;
import dev.rookery.db.output.RowSet;
import dev.rookery.sql.Literals;
import dev.rookery.sql.Syntax;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What one tool call did on databases, for the audit log and the metrics. It is bound to the call's thread, so that a
 * tool is traced without having to pass it on. It never holds a value.
 */
public final class CallTrace implements AutoCloseable {
    private static final ThreadLocal<@Nullable CallTrace> CURRENT = new ThreadLocal<>();
    private static final List<String> ITEM_LISTS = List.of("documents", "hits", "values");

    private final boolean keepsStatements;
    private final List<Profile> profiles = new ArrayList<>(1);
    private @Nullable Syntax syntax;
    private @Nullable Set<String> statements;
    private long statementCount;
    private int statementCharacters;
    private long rows = -1;
    private long affectedRows;

    private CallTrace(boolean keepsStatements) {
        this.keepsStatements = keepsStatements;
    }

    /** Traces this thread's work until it is closed. */
    public static CallTrace begin(boolean keepsStatements) {
        CallTrace trace = new CallTrace(keepsStatements);
        CURRENT.set(trace);
        return trace;
    }

    /** Outside a traced call, one that nobody reads. */
    public static CallTrace current() {
        CallTrace trace = CURRENT.get();
        return trace == null ? new CallTrace(false) : trace;
    }

    @Override
    @SuppressWarnings("ThreadLocalSetNull") // Removing it would cost every call a new entry.
    public void close() {
        CURRENT.set(null);
    }

    public void counted(List<RowSet> returned, long affected) {
        rows = Math.max(rows, 0);
        for (RowSet set : returned) {
            rows += set.size();
        }
        affectedRows += affected;
    }

    /** Statements that differ only in their values are kept once, so that a dump leaves a short list. */
    public void ranInScript(byte[] sql, Syntax read, boolean failed) {
        statementCount++;
        if (keepsStatements && statementCharacters <= Literals.LONGEST) {
            statements = statements == null ? new LinkedHashSet<>() : statements;
            String bare = withoutLiterals(sql, read, failed);
            statementCharacters += statements.add(bare) ? bare.length() + 2 : 0;
        }
    }

    /** For a statement of a call that has come to a connection. Behind Redash may stand any dialect, in any mode. */
    public String withoutLiterals(byte[] sql, Syntax read, boolean failed) {
        return profiles.getFirst().uri().kind() == DatabaseKind.REDASH
                ? Literals.removeInDoubt(sql, read)
                : Literals.remove(sql, read, failed);
    }

    void reached(Profile profile) {
        if (profiles.isEmpty() || !profiles.getLast().name().equals(profile.name())) {
            profiles.add(profile);
        }
    }

    void leased(Lease lease) {
        syntax = lease.kind().speaksSql() ? lease.syntax() : null;
    }

    void answered(@Nullable Object result) {
        if (result instanceof ObjectNode reply) {
            for (String key : ITEM_LISTS) {
                if (reply.get(key) instanceof ArrayNode items) {
                    rows = items.size();
                }
            }
        }
    }

    /** In the order in which the call came to them. */
    public List<Profile> profiles() {
        return profiles;
    }

    /** How the session read SQL when the call began; null if it got none. */
    public @Nullable Syntax syntax() {
        return syntax;
    }

    /** A script's distinct statements, without their literals. */
    public @Nullable String script() {
        return statements == null
                ? null
                : String.join(";\n", statements) + (statementCharacters > Literals.LONGEST ? Literals.CUT : "");
    }

    public long statementCount() {
        return statementCount;
    }

    /** Those in the reply; negative for a call that returns none. */
    public long rows() {
        return rows;
    }

    public long affectedRows() {
        return affectedRows;
    }
}
