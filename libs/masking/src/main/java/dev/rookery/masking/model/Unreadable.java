package dev.rookery.masking.model;

/** Lineage cannot follow a statement. The message is a clause that says why. */
public final class Unreadable extends RuntimeException {
    public Unreadable(String why) {
        super(why, null, false, false);
    }
}
