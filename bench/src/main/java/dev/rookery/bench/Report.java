package dev.rookery.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;

/** Prints Markdown tables. */
final class Report {
    private Report() {}

    static void header(List<String> cells) {
        row(cells);
        System.out.println("|---".repeat(cells.size()) + "|");
    }

    static void row(List<String> cells) {
        System.out.println("| " + String.join(" | ", cells) + " |");
    }

    static String millis(double millis) {
        return millis >= 1000 ? digits(millis / 1000) + " s" : digits(millis) + " ms";
    }

    /** Above 1 when ours is the smaller. */
    static String ratio(double theirs, double ours) {
        return "%.2f×".formatted(theirs / ours);
    }

    private static String digits(double value) {
        return new BigDecimal(value, new MathContext(3)).toPlainString();
    }
}
