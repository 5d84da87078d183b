package dev.rookery.schema.project;

import dev.rookery.contracts.Version;

/** The step from one release to the next. */
public record Hop(Version from, Version to) {
    public String updateProcedure() {
        return "msm_update_" + this;
    }

    /** As in the names of files and procedures. */
    @Override
    public String toString() {
        return from + "_to_" + to;
    }
}
