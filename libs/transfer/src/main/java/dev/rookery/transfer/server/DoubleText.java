package dev.rookery.transfer.server;

import java.math.BigDecimal;

/** Writes a DOUBLE as MariaDB and MySQL do, with the fewest digits that read back as the same value. */
public final class DoubleText {
    /** MariaDB reads -0 as 0, but stores this in a FLOAT as its negative zero. */
    public static final String NEGATIVE_FLOAT_ZERO = "-1e-60";

    private static final int MOST_ZEROS = 15;

    private DoubleText() {}

    static String of(double value) {
        String java = Double.toString(value);
        return java.indexOf('E') >= 0
                ? respelled(new BigDecimal(java).stripTrailingZeros())
                : java.endsWith(".0") ? java.substring(0, java.length() - 2) : java;
    }

    private static String respelled(BigDecimal value) {
        int exponent = value.precision() - value.scale() - 1;
        return exponent >= -MOST_ZEROS && (exponent < MOST_ZEROS || value.scale() > 0)
                ? value.toPlainString()
                : value.scaleByPowerOfTen(-exponent).toPlainString() + "e" + exponent;
    }
}
