package dev.rookery.contracts.tool;

/** What a call may do, from which all four MCP tool annotations follow. */
public enum Effect {
    /** Changes nothing. */
    READ_ONLY(true, false, true, false),
    /** Makes something new on each call and harms nothing. */
    ADDITIVE(false, false, false, false),
    /** Brings about a state and loses no stored data; a repeat changes nothing more. */
    IDEMPOTENT(false, false, true, false),
    /** May lose data; a repeat changes nothing more. */
    DESTRUCTIVE_IDEMPOTENT(false, true, true, false),
    /** May lose data, again on each call. */
    DESTRUCTIVE(false, true, false, false),
    /** As {@link #ADDITIVE}, and may reach beyond the configured connections and paths, as a download does. */
    ADDITIVE_OPEN_WORLD(false, false, false, true);

    private final boolean readOnly;
    private final boolean destructive;
    private final boolean idempotent;
    private final boolean openWorld;

    Effect(boolean readOnly, boolean destructive, boolean idempotent, boolean openWorld) {
        this.readOnly = readOnly;
        this.destructive = destructive;
        this.idempotent = idempotent;
        this.openWorld = openWorld;
    }

    public boolean readOnly() {
        return readOnly;
    }

    public boolean destructive() {
        return destructive;
    }

    public boolean idempotent() {
        return idempotent;
    }

    public boolean openWorld() {
        return openWorld;
    }
}
