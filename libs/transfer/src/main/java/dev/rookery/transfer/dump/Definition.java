package dev.rookery.transfer.dump;

import dev.rookery.transfer.server.Checksum;
import dev.rookery.transfer.sql.CreateTable;
import dev.rookery.transfer.sql.Tokens;
import java.util.Map;

/**
 * The statement that creates an object.
 *
 * @param settings the session variables that it was written under, by name
 * @param schemaCollation of a stored program: the schema's when it was made, which its variables took; else empty
 * @param state a statement that restores a sequence's position; else empty
 */
public record Definition(Tokens create, Map<String, String> settings, String schemaCollation, String state) {
    Definition(Tokens create) {
        this(create, Map.of(), "", "");
    }

    /** Blind to what moves with the rows. */
    String fingerprint() {
        return Checksum.fingerprint(
                (CreateTable.matches(create) ? new CreateTable(create).withoutAutoIncrement() : create).bytes());
    }
}
