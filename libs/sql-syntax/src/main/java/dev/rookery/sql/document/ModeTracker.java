package dev.rookery.sql.document;

import dev.rookery.sql.SqlMode;
import dev.rookery.sql.lex.TokenType;
import dev.rookery.sql.lex.Tokens;
import dev.rookery.sql.tree.Node;
import dev.rookery.sql.tree.NodeKind;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Follows a script's assignments to the session's sql_mode, also by way of a user variable. */
final class ModeTracker {
    private static final Set<String> OWN_MODE = Set.of("@@sql_mode", "@@session.sql_mode", "@@local.sql_mode");
    private static final Set<String> SCOPES = Set.of("GLOBAL", "SESSION", "LOCAL");

    private final SqlMode initial;
    private final Map<String, SqlMode> saved = new HashMap<>();
    private SqlMode mode;

    ModeTracker(SqlMode initial) {
        this.initial = initial;
        mode = initial;
    }

    SqlMode mode() {
        return mode;
    }

    /** Returns whether the statement changed the mode. */
    boolean follow(Node statement) {
        if (statement.childCount() == 0 || statement.child(0).kind() != NodeKind.SET_STATEMENT) {
            return false;
        }
        SqlMode before = mode;
        boolean global = false;
        for (Node setting : statement.child(0).all(NodeKind.SETTING)) {
            Node value = setting.find(NodeKind.VALUE);
            if (value == null) {
                continue;
            }
            // A scope word holds for the assignments after it, too.
            boolean scoped = SCOPES.contains(setting.keyword(0)) && value.first() > setting.first() + 2;
            global = scoped ? setting.keyword(0).equals("GLOBAL") : global;
            String target = spelled(setting.tokens(), setting.first() + (scoped ? 1 : 0), value.first() - 1);
            String source = spelled(value.tokens(), value.first(), Math.min(value.limit(), value.first() + 5));
            if (setting.tokens().type(setting.first()) == TokenType.AT_NAME) {
                saved.compute(target, (name, old) -> OWN_MODE.contains(source) ? before : null);
            } else if (OWN_MODE.contains(target) || (target.equals("sql_mode") && !global)) {
                assign(value, source);
            }
        }
        return !mode.equals(before);
    }

    private void assign(Node value, String text) {
        if (value.limit() == value.first() + 1) {
            mode = switch (value.tokens().type(value.first())) {
                case AT_NAME -> saved.getOrDefault(text, mode);
                case STRING, WORD, QUOTED_NAME -> value.has("DEFAULT") ? initial : SqlMode.of(text);
                default -> mode;
            };
        }
    }

    private static String spelled(Tokens tokens, int first, int limit) {
        StringBuilder text = new StringBuilder();
        for (int at = first; at < limit; at++) {
            text.append(tokens.value(at));
        }
        return text.toString().toLowerCase(Locale.ROOT);
    }
}
