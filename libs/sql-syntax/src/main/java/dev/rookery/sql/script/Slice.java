package dev.rookery.sql.script;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The bytes of a file that a directive's {@code [start:end]} selects. */
record Slice(int start, int end) {
    private static final Pattern BOUND = Pattern.compile("(ln)?(-?)(\\d{1,18})");

    static Slice of(@Nullable String bounds, byte[] text) {
        if (bounds == null) {
            return new Slice(0, text.length);
        }
        String[] parts = bounds.split(":", -1);
        if (parts.length != 2) {
            throw invalid(bounds);
        }
        int start = offset(parts[0].strip(), false, text, bounds);
        return new Slice(start, Math.max(start, offset(parts[1].strip(), true, text, bounds)));
    }

    private static int offset(String bound, boolean isEnd, byte[] text, String bounds) {
        if (bound.isEmpty()) {
            return isEnd ? text.length : 0;
        }
        Matcher form = BOUND.matcher(bound);
        if (!form.matches()) {
            throw invalid(bounds);
        }
        long number = Long.parseLong(form.group(3));
        boolean fromEnd = !form.group(2).isEmpty() && number > 0;
        if (form.group(1) == null) {
            long characters = fromEnd ? Lines.characters(text, 0, text.length) - number : number;
            int at = 0;
            for (; characters > 0 && at < text.length; characters--) {
                at = Lines.nextCharacter(text, at);
            }
            return at;
        }
        if (number == 0) {
            throw invalid(bounds);
        }
        int[] starts = Lines.starts(text);
        int lines = starts[starts.length - 1] == text.length ? starts.length - 1 : starts.length;
        long index = (fromEnd ? lines - number : number - 1) + (isEnd ? 1 : 0);
        return index >= lines ? text.length : starts[(int) Math.max(index, 0)];
    }

    private static RookeryException invalid(String bounds) {
        return new RookeryException(
                ErrorCode.INVALID_ARGUMENT,
                "[" + bounds + "] is not a slice.",
                "Write [start:end], where a bound is empty, a character offset such as 10 or -10, or a line from 1 such as ln3 or ln-1.");
    }
}
