package dev.rookery.contracts.tool;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares a tool on the record that holds its arguments. The JSON Schema, the argument checks, the MCP annotations
 * and the reference page all derive from that record.
 *
 * <p>A component is named in snake_case on the wire. It is required unless it is {@code @Nullable} or has a
 * {@link Default}. Its type is {@code String}, {@code boolean}, {@code int}, {@code long} or their boxes, an enum
 * (written in lower case, read in any), {@code Path} (which arrives absolute, unchecked), {@code List<String>},
 * {@code List<Object>} for JSON scalars, {@link ConnectionRef}, {@link Location}, another such record, or
 * {@code ObjectNode} for options.
 * Rules across arguments belong in the record's constructor.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Tool {
    /** {@code group.verb}, as in {@code db.connect}. */
    String name();

    Effect effect();

    /** What the model reads, on every listing: keep it short. Other tools are named with a dot. */
    String doc();
}
