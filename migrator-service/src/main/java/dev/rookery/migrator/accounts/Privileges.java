package dev.rookery.migrator.accounts;

import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns an account's grants into MariaDB's. Where the two cannot be the same, the account gets less. */
final class Privileges {
    private static final String GRANT_OPTION = "GRANT OPTION";
    // MariaDB's own ALL holds more than MySQL's, so it is spelled out.
    private static final String ON_TABLES =
            "SELECT,INSERT,UPDATE,DELETE,CREATE,DROP,REFERENCES,INDEX,ALTER,CREATE VIEW,SHOW VIEW,TRIGGER";
    private static final String ON_SCHEMAS =
            ON_TABLES + ",CREATE TEMPORARY TABLES,LOCK TABLES,EXECUTE,CREATE ROUTINE,ALTER ROUTINE,EVENT";
    private static final String ON_THE_SERVER = ON_SCHEMAS
            + ",RELOAD,SHUTDOWN,PROCESS,FILE,SHOW DATABASES,SUPER,REPLICATION SLAVE,REPLICATION CLIENT,CREATE USER,CREATE TABLESPACE";

    /** @param on such as {@code `shop`.*} */
    record Grant(List<String> privileges, String on, boolean passesOn) {
        String to(Object grantee) {
            return "GRANT " + this + " TO " + grantee + (passesOn ? " WITH GRANT OPTION" : "");
        }

        @Override
        public String toString() {
            return String.join(", ", privileges) + " ON " + on;
        }
    }

    private Privileges() {}

    /**
     * @param known the target's privileges, in upper case
     * @param dropped hears of each privilege that is not kept, and why
     */
    static List<Grant> of(SourceAccount account, Set<String> known, BiConsumer<String, String> dropped) {
        List<Tokens> lines = account.grants().stream()
                .map(Tokens::of)
                .filter(line -> line.find(0, "ON") >= 0)
                .toList();
        Set<String> revoked = lines.stream()
                .filter(line -> line.is(0, "REVOKE"))
                .flatMap(line -> listed(line, ON_SCHEMAS).stream())
                .collect(Collectors.toSet());
        List<Grant> grants = new ArrayList<>();
        for (Tokens line : lines) {
            if (!line.is(0, "GRANT")) {
                continue;
            }
            int on = line.find(0, "ON");
            int to = line.find(on, "TO");
            boolean global = line.type(on + 1) == TokenType.STAR;
            boolean schema = !global && line.type(on + 3) == TokenType.STAR;
            String object = schema && account.literalSchemas()
                    ? Names.quote(line.name(on + 1)
                                    .replace("\\", "\\\\")
                                    .replace("_", "\\_")
                                    .replace("%", "\\%")) + ".*"
                    : line.part(on + 1, to).toString();
            List<String> kept = new ArrayList<>();
            for (String privilege : listed(line, global ? ON_THE_SERVER : schema ? ON_SCHEMAS : ON_TABLES)) {
                String name = privilege.split(" \\(", -1)[0];
                if (global && revoked.contains(name)) {
                    dropped.accept(
                            privilege + " ON " + object,
                            "It is revoked for some schema, which MariaDB cannot do. Grant it schema by schema.");
                } else if (name.equals("PROXY") || !(known.contains(name) || name.equals("REPLICATION CLIENT"))) {
                    dropped.accept(privilege + " ON " + object, "The target has no equal of it.");
                } else {
                    kept.add(privilege);
                }
            }
            boolean passesOn = line.find(to, "WITH", "GRANT", "OPTION") >= 0;
            if (passesOn && global && revoked.contains(GRANT_OPTION)) {
                dropped.accept(
                        GRANT_OPTION + " ON " + object, "It is revoked for some schema, which MariaDB cannot do.");
                passesOn = false;
            }
            // A line of dynamic privileges has a grant option of its own, which must not spread to the others.
            if (!kept.isEmpty()) {
                grants.add(new Grant(kept, object, passesOn));
            }
        }
        return grants;
    }

    private static List<String> listed(Tokens line, String all) {
        return line.itemsBetween(0, line.find(0, "ON")).stream()
                .flatMap(item -> item.is(0, "ALL") ? Stream.of(all.split(",")) : Stream.of(withQuotedColumns(item)))
                .toList();
    }

    /** MySQL 5.7 shows a privilege's columns without quotes. */
    private static String withQuotedColumns(Tokens privilege) {
        int open = privilege.find(0, TokenType.OPEN);
        return open < 0
                ? privilege.toString()
                : privilege.part(0, open) + " ("
                        + Names.quoteAll(privilege.group(open).stream()
                                .map(column ->
                                        column.type(0) == TokenType.QUOTED_NAME ? column.name(0) : column.toString())
                                .toList())
                        + ")";
    }
}
