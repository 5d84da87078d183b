package dev.rookery.engines;

import com.fasterxml.jackson.annotation.JsonValue;
import java.math.BigInteger;

/** A whole number that is a JSON number where every client reads it exactly, and a string beyond. */
public record ExactInteger(BigInteger value) {
    private static final long LARGEST_SAFE = (1L << 53) - 1;

    public static boolean isSafe(long value) {
        return value >= -LARGEST_SAFE && value <= LARGEST_SAFE;
    }

    @JsonValue
    Object json() {
        return value.bitLength() < Long.SIZE && isSafe(value.longValue()) ? value : value.toString();
    }
}
