package dev.rookery.engines.redis;

import dev.rookery.engines.JsonSession;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** The reads of a Redis session. */
public interface KeySession extends JsonSession {
    /** The command's name, then its arguments. */
    ObjectNode command(String database, List<String> words, int mostBytes);
}
