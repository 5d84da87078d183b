package dev.rookery.masking.value;

import java.util.regex.Pattern;

/**
 * How much of a protected value is in a column, field or expression.
 *
 * @param cause a clause for messages, such as "`email` is protected"
 * @param secret not even the first character may be shown
 */
public record Taint(Level level, String cause, boolean secret) {
    private static final Pattern SECRET_NAME = Pattern.compile("password|secret|token", Pattern.CASE_INSENSITIVE);

    public static final Taint CLEAR = new Taint(Level.CLEAR, "", false);

    public enum Level {
        CLEAR,
        /** Not shown, but nothing protected can have reached it. */
        HIDDEN,
        /** A protected value as it is stored. */
        BARE,
        /** Some values are bare, and the caller may have chosen the others. */
        MIXED,
        DERIVED,
        /** Its sources could not be found. */
        UNKNOWN
    }

    public static Taint bare(String name) {
        return new Taint(
                Level.BARE,
                "`" + name + "` is protected",
                SECRET_NAME.matcher(name).find());
    }

    public static Taint unknown(String cause) {
        return new Taint(Level.UNKNOWN, cause, true);
    }

    public boolean isClear() {
        return level == Level.CLEAR;
    }

    public boolean isProtected() {
        return !atMost(Level.HIDDEN);
    }

    public boolean atMost(Level most) {
        return level.compareTo(most) <= 0;
    }

    /** Of a value that is the one or the other. */
    public Taint or(Taint other) {
        Taint high = atMost(other.level) ? other : this;
        Taint low = atMost(other.level) ? this : other;
        if (high.level != Level.BARE) {
            return high;
        }
        return new Taint(low.level == Level.BARE ? Level.BARE : Level.MIXED, high.cause, secret || other.secret);
    }

    /** Of anything that is computed from it. */
    public Taint derived() {
        return isProtected() && atMost(Level.MIXED) ? new Taint(Level.DERIVED, cause, true) : this;
    }
}
