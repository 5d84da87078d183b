package dev.rookery.transfer.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;

/** Writes a DOUBLE as MariaDB and MySQL do, with the fewest digits that read back as the same value. */
final class DoubleText {
    private static final int MOST_ZEROS = 15;

    private DoubleText() {}

    static byte[] of(double value) {
        String java = Double.toString(value);
        String text = java.indexOf('E') >= 0
                ? respelled(new BigDecimal(java).stripTrailingZeros())
                : java.endsWith(".0") ? java.substring(0, java.length() - 2) : java;
        return text.getBytes(ISO_8859_1);
    }

    private static String respelled(BigDecimal value) {
        int exponent = value.precision() - value.scale() - 1;
        return exponent >= -MOST_ZEROS && (exponent < MOST_ZEROS || value.scale() > 0)
                ? value.toPlainString()
                : value.scaleByPowerOfTen(-exponent).toPlainString() + "e" + exponent;
    }
}
