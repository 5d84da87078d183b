package dev.rookery.transfer.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** @param host null for a MariaDB role, and in a filter for any host */
public record Account(String user, @Nullable String host) {
    public static final Account PUBLIC = new Account("PUBLIC", null);

    /** Reads {@code 'u'@'h'} with any quotes or none. Null if the text is no account. */
    public static @Nullable Account parse(String text) {
        List<String> parts = Names.split(text, '@', "'\"`");
        if (parts.size() < 2) {
            return parts.isEmpty() ? null : new Account(parts.getFirst(), null);
        }
        return new Account(String.join("@", parts.subList(0, parts.size() - 1)), parts.getLast());
    }

    public List<String> path() {
        return host == null ? List.of(user) : List.of(user, host);
    }

    /** As SQL. */
    @Override
    public String toString() {
        return host == null ? Names.quote(user) : Names.literal(user) + "@" + Names.literal(host);
    }
}
