package dev.rookery.transfer.dump;

import java.util.function.UnaryOperator;

/**
 * What travels in place of a column's values.
 *
 * @param expression is selected instead of the column. It gives a few bytes, or NULL, which stays
 * @param value makes the new value of those bytes: ASCII text, or for a binary or packed type its stored bytes
 */
public record Substitute(String expression, UnaryOperator<byte[]> value) {}
