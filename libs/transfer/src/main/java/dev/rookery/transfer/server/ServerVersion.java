package dev.rookery.transfer.server;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A server's vendor and release, read from its {@code @@version}. */
public record ServerVersion(boolean mariaDb, int major, int minor, String text) {
    // MySQL Shell and the protocol's greeting put a false 5.x before a MariaDB version.
    private static final Pattern NUMBERS = Pattern.compile("(?:5\\.\\d\\.\\d-(?=\\d+\\.))?(\\d{1,4})\\.(\\d{1,4})");

    public static ServerVersion parse(String text) {
        Matcher numbers = NUMBERS.matcher(text);
        if (!numbers.lookingAt()) {
            throw new RookeryException(
                    ErrorCode.UNSUPPORTED,
                    "\"" + text + "\" is not a version of MariaDB or MySQL.",
                    "Use one of those servers, or a dump of one.");
        }
        return new ServerVersion(
                text.contains("MariaDB"), Integer.parseInt(numbers.group(1)), Integer.parseInt(numbers.group(2)), text);
    }

    public boolean isMariaDb(int leastMajor, int leastMinor) {
        return mariaDb && atLeast(leastMajor, leastMinor);
    }

    public boolean isMySql(int leastMajor, int leastMinor) {
        return !mariaDb && atLeast(leastMajor, leastMinor);
    }

    /** Counts major releases without the numbers that the vendor skipped after 5. */
    public int generation() {
        return major == 5 ? (mariaDb ? 9 : 7) : major;
    }

    private boolean atLeast(int leastMajor, int leastMinor) {
        return major > leastMajor || (major == leastMajor && minor >= leastMinor);
    }

    @Override
    public String toString() {
        return "%s %d.%d".formatted(mariaDb ? "MariaDB" : "MySQL", major, minor);
    }
}
