package dev.rookery.storage;

import dev.rookery.contracts.Json;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A bucket of Oracle Cloud's Object Storage, reached with signed requests. */
class OciBucket extends Bucket {
    private static final String JSON = "application/json";

    private final String origin;
    private final String name;
    private volatile String namespace;

    /**
     * @param origin all that comes before {@code /n/}
     * @param namespace empty to look up the account's own
     */
    OciBucket(Http http, String origin, String namespace, String name) {
        super(http);
        this.origin = origin;
        this.namespace = namespace;
        this.name = name;
    }

    @Override
    Request object(String method, String key) throws IOException {
        return new Request(method, address() + "/o/" + Request.encode(key));
    }

    Request listing() throws IOException {
        return new Request("GET", address() + "/o");
    }

    @Override
    Page list(String prefix, String token) throws IOException {
        JsonNode page = json(listing()
                .queryIfAny("prefix", prefix)
                .query("delimiter", "/")
                .query("fields", "name,size")
                .query("limit", http.tuning().pageSize())
                .queryIfAny("start", token));
        if (!page.path("objects").isArray()) {
            throw new IOException("the server's answer is no listing");
        }
        Map<String, Long> sizes = new HashMap<>();
        page.path("objects")
                .forEach(object -> sizes.put(
                        object.path("name").asString(), object.path("size").asLong()));
        page.path("prefixes").forEach(deeper -> sizes.put(deeper.asString(), 0L));
        return new Page(
                sizes,
                page.hasNonNull("nextStartWith") ? page.get("nextStartWith").asString() : "");
    }

    @Override
    Upload begin(String key) throws IOException {
        String id = json(new Request("POST", address() + "/u")
                        .text(
                                JSON,
                                Json.MAPPER
                                        .createObjectNode()
                                        .put("object", key)
                                        .toString()))
                .path("uploadId")
                .asString();
        String upload = address() + "/u/" + Request.encode(key) + "?uploadId=" + Request.encode(id);
        ObjectNode commit = Json.MAPPER.createObjectNode();
        ArrayNode parts = commit.putArray("partsToCommit");
        return new Upload() {
            @Override
            public void part(int number, byte[] bytes) throws IOException {
                String tag = etag(http.send(new Request("PUT", upload)
                        .query("uploadPartNum", number)
                        .data(bytes)));
                parts.addObject().put("partNum", number).put("etag", tag);
            }

            @Override
            public void complete(boolean overwrite) throws IOException {
                http.send(new Request("POST", upload).unlessPresent(overwrite).text(JSON, commit.toString()));
            }

            @Override
            public void abort() throws IOException {
                http.send(new Request("DELETE", upload));
            }
        };
    }

    final String address() throws IOException {
        if (namespace.isEmpty()) {
            namespace = json(new Request("GET", origin + "/n/")).asString();
        }
        return origin + "/n/" + Request.encode(namespace) + "/b/" + Request.encode(name);
    }

    final JsonNode json(Request request) throws IOException {
        try {
            return Json.MAPPER.readTree(http.send(request).body());
        } catch (JacksonException e) {
            throw new IOException("the server's answer is not JSON, so it may not be a storage service", e);
        }
    }
}
