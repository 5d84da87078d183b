package dev.rookery.engines;

import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** A session on a database that holds no rows. It only reads. */
public interface JsonSession extends DatabaseSession {
    /** The first documents, hits or members of an object. Empty when there is no such object. */
    Optional<ObjectNode> sample(String schema, String name, JsonItems items);
}
