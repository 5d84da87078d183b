package dev.rookery.migrator.accounts;

import java.util.List;

/** What became of the source's accounts. It holds no hash. */
public record AccountReport(
        List<String> preserved,
        List<Entry> locked,
        List<Entry> skipped,
        List<Entry> failed,
        List<String> roles,
        List<DroppedGrant> grantsDropped) {
    public record Entry(String account, String note) {}

    public record DroppedGrant(String account, String grant, String reason) {}
}
