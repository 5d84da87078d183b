package dev.rookery.transfer.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.format.FileNames;
import dev.rookery.transfer.sql.Account;
import dev.rookery.transfer.sql.ScriptStep;
import dev.rookery.transfer.sql.Tokens;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;

/** The statements of {@code @.users.sql} between one {@code -- begin} line and its {@code -- end}. */
record AccountBlock(Kind kind, Account account, List<Tokens> statements) {
    enum Kind {
        USER,
        ROLE,
        GRANTS,
        DEFAULT_ROLE
    }

    static List<AccountBlock> parse(byte[] script) {
        List<AccountBlock> blocks = new ArrayList<>();
        Iterator<String> lines = new String(script, UTF_8).lines().iterator();
        while (lines.hasNext()) {
            String line = lines.next();
            for (Kind kind : Kind.values()) {
                String opening =
                        "-- begin " + kind.name().toLowerCase(Locale.ROOT).replace('_', ' ') + " ";
                if (line.startsWith(opening)) {
                    blocks.add(block(kind, line.substring(opening.length()), lines));
                }
            }
        }
        return blocks;
    }

    boolean creates() {
        return kind == Kind.USER || kind == Kind.ROLE;
    }

    private static AccountBlock block(Kind kind, String written, Iterator<String> lines) {
        Account account = Account.parse(written);
        StringBuilder body = new StringBuilder();
        while (account != null && lines.hasNext()) {
            String line = lines.next();
            if (line.startsWith("-- end ") && line.endsWith(written)) {
                return new AccountBlock(
                        kind,
                        account,
                        ScriptStep.split(body.toString().getBytes(UTF_8)).stream()
                                .map(ScriptStep::tokens)
                                .toList());
            }
            body.append(line).append('\n');
        }
        throw new RookeryException(
                ErrorCode.INVALID_ARGUMENT,
                "%s is damaged at the account %s.".formatted(FileNames.USERS, written),
                "Restore the file, or make the dump again.");
    }
}
