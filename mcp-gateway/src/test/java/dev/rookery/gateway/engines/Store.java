package dev.rookery.gateway.engines;

import dev.rookery.testing.ServerProcess;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** A real server as the contract suite sees it. Its methods act as another client would, behind the gateway's back. */
interface Store {
    /** Has only the rights that the manual gives a read-only account. */
    String READER = "reader";

    /** What an engine, or the server that stands in for it here, cannot do. */
    enum Lack {
        ACCOUNTS,
        ITEM_CAP,
        SLOW_READS,
        RESTART
    }

    /** A tool with its arguments, names and values in turn. */
    record Call(String tool, Object... arguments) {}

    /** What db.ping calls it. */
    String product();

    Set<Lack> lacks();

    String uri(String user);

    /** Makes a table, collection, list or index that holds the numbers from 0 below {@code count}. */
    void create(String name, int count);

    void add(String name, int number);

    /** Stores {@link EngineContractTest#EXACT} in the engine's own types. */
    void createExact(String name);

    Call readAll(String name);

    /** The items in the reply to {@link #readAll}. */
    JsonNode items(JsonNode reply);

    /** A read that takes minutes. */
    default Call slowRead() {
        throw new UnsupportedOperationException();
    }

    default boolean runsSlowRead() {
        throw new UnsupportedOperationException();
    }

    default ServerProcess server() {
        throw new UnsupportedOperationException();
    }
}
