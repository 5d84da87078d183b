package dev.rookery.engines;

import java.math.BigDecimal;

/** The value of a placeholder. */
public sealed interface Parameter {
    record Null() implements Parameter {}

    record Truth(boolean value) implements Parameter {}

    record Whole(long value) implements Parameter {}

    record Decimal(BigDecimal value) implements Parameter {}

    record Text(String value) implements Parameter {}
}
