package dev.rookery.schema;

import dev.rookery.runtime.ServiceMain;

/** schema-service as a process of its own. */
public final class SchemaMain {
    private SchemaMain() {}

    public static void main(String[] arguments) {
        ServiceMain.run();
    }
}
