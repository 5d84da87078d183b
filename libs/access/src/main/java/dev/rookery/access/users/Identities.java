package dev.rookery.access.users;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The names of a user: an email address, {@code userId:<id>} or {@code oauth:<issuer>|<subject>}. */
public final class Identities {
    private static final String USER_ID = "userId:";
    private static final String OAUTH = "oauth:";
    private static final Pattern EMAIL = Pattern.compile("[^\\s\\p{C}@,:<>]+@[^\\s\\p{C}@,:<>]+");
    private static final Pattern ID = Pattern.compile("[^\\s\\p{C}]+");
    private static final Pattern ISSUER_AND_SUBJECT = Pattern.compile("https?://[^\\s\\p{C}|]+\\|\\P{C}+");
    private static final Pattern ASCII_CAPITALS = Pattern.compile("[A-Z]+");

    private Identities() {}

    /** The stored form of what was typed. */
    public static String parse(String typed) {
        return canonical(typed)
                .orElseThrow(() -> new RookeryException(
                        ErrorCode.INVALID_ARGUMENT,
                        "`%.200s` is not an identity.".formatted(typed),
                        "Give an email address, userId:<id> or oauth:<issuer>|<subject>."));
    }

    /** Empty for anything but an address, so that a token's claim cannot pose as another kind of identity. */
    public static Optional<String> ofEmail(String address) {
        // Unicode's case rules would make the Kelvin sign a k, and so one person's address another's.
        return EMAIL.matcher(address).matches()
                ? Optional.of(ASCII_CAPITALS
                        .matcher(address)
                        .replaceAll(run -> run.group().toLowerCase(Locale.ROOT)))
                : Optional.empty();
    }

    public static Optional<String> ofSubject(String issuer, String subject) {
        return prefixed(OAUTH, ISSUER_AND_SUBJECT, OAUTH + issuer + "|" + subject);
    }

    static Optional<String> canonical(String typed) {
        String text = typed.strip();
        return prefixed(USER_ID, ID, text)
                .or(() -> prefixed(OAUTH, ISSUER_AND_SUBJECT, text))
                .or(() -> ofEmail(text));
    }

    private static Optional<String> prefixed(String prefix, Pattern rest, String text) {
        return text.regionMatches(true, 0, prefix, 0, prefix.length())
                        && rest.matcher(text.substring(prefix.length())).matches()
                ? Optional.of(prefix + text.substring(prefix.length()))
                : Optional.empty();
    }
}
