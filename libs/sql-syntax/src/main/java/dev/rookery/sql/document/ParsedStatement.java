package dev.rookery.sql.document;

import dev.rookery.sql.grammar.Parse;
import dev.rookery.sql.script.Piece;

/**
 * A statement of a script.
 *
 * @param shift what to add to the offsets of its tokens to get offsets in the script; a parse may come from a cache
 */
public record ParsedStatement(Piece piece, Parse parse, int shift) {}
