package dev.rookery.contracts.rehearsal;

/** Which rows a clone gets. */
public enum Data {
    NONE,
    SAMPLE,
    ALL
}
