package dev.rookery.transfer.server;

/** A value that cannot be stored as it is meant. Whoever catches it knows the line and the column. */
public final class BadValue extends RuntimeException {
    public static final String CORRECT = "Correct the file or the table, then run the import again.";
    private static final int MOST_SHOWN = 60;

    private final String advice;

    /** @param problem follows the value */
    public BadValue(String value, String problem, String advice) {
        super(shown(value) + " " + problem, null, false, false);
        this.advice = advice;
    }

    public BadValue(String value, String problem) {
        this(value, problem, CORRECT);
    }

    public static String shown(String value) {
        String start = value.codePoints()
                .limit(MOST_SHOWN)
                .map(c -> Character.getType(c) == Character.SURROGATE ? 0xFFFD : c)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
        return "\"" + start.replace("\r", "\\r").replace("\n", "\\n").replace("\t", "\\t")
                + (start.length() < value.length() ? "…\"" : "\"");
    }

    public String problem() {
        return String.valueOf(getMessage());
    }

    public String advice() {
        return advice;
    }
}
