package dev.rookery.transfer.load;

import dev.rookery.engines.mariadb.wire.RowBatch;
import tools.jackson.core.io.NumberInput;

/**
 * Parses the two kinds of value whose text the server is slow to read, and adds them to a batch. Each method takes only
 * the spelling that a server writes, and returns false for any other.
 */
final class ParsedValues {
    private static final String DATETIME = "0000-00-00 00:00:00.000000";
    private static final int WHOLE_SECONDS = DATETIME.indexOf('.');
    private static final int LONGEST_DOUBLE = 40;

    private final RowBatch batch;
    private final char[] digits = new char[LONGEST_DOUBLE];

    ParsedValues(RowBatch batch) {
        this.batch = batch;
    }

    boolean addDouble(byte[] text, int from, int to) {
        if (to - from > LONGEST_DOUBLE) {
            return false;
        }
        for (int at = from; at < to; at++) {
            byte next = text[at];
            if (!isDigit(next) && next != '.' && next != '-' && next != 'e') {
                return false;
            }
            digits[at - from] = (char) next;
        }
        try {
            double value = NumberInput.parseDouble(digits, 0, to - from, true);
            batch.addDouble(value);
            return Double.isFinite(value);
        } catch (NumberFormatException e) {
            return false;
        }
    }

    /** The server still judges whether it is a day of the calendar and a time of that day. */
    boolean addDateTime(byte[] text, int from, int to) {
        int length = to - from;
        if (length < WHOLE_SECONDS || length > DATETIME.length()) {
            return false;
        }
        int microseconds = 0;
        for (int i = 0; i < DATETIME.length(); i++) {
            char expected = DATETIME.charAt(i);
            int found = i < length ? text[from + i] : expected;
            if (expected == '0' ? !isDigit(found) : found != expected) {
                return false;
            }
            microseconds = i > WHOLE_SECONDS ? 10 * microseconds + found - '0' : 0;
        }
        batch.addDateTime(
                100 * pair(text, from) + pair(text, from + 2),
                pair(text, from + 5),
                pair(text, from + 8),
                pair(text, from + 11),
                pair(text, from + 14),
                pair(text, from + 17),
                microseconds);
        return true;
    }

    private static int pair(byte[] text, int at) {
        return 10 * (text[at] - '0') + text[at + 1] - '0';
    }

    private static boolean isDigit(int character) {
        return character >= '0' && character <= '9';
    }
}
