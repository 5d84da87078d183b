package dev.rookery.storage;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;

/** A container of Azure Blob Storage. */
final class AzureContainer extends Bucket {
    private static final String VERSION = "2021-08-06";

    private final String address;
    private final String sasQuery;

    /** @param sasToken empty if requests are signed instead */
    AzureContainer(Http http, String address, String sasToken) {
        super(http);
        this.address = address;
        sasQuery = sasToken.isEmpty() ? "" : "?" + sasToken;
    }

    @Override
    Request object(String method, String key) {
        return new Request(method, address + (key.isEmpty() ? "" : "/" + Request.encodePath(key)) + sasQuery)
                .header("x-ms-version", VERSION);
    }

    @Override
    void put(String key, byte[] bytes, boolean overwrite) throws IOException {
        http.send(object("PUT", key)
                .header("x-ms-blob-type", "BlockBlob")
                .data(bytes)
                .unlessPresent(overwrite));
    }

    @Override
    Page list(String prefix, String token) throws IOException {
        Xml page = Xml.parse(
                http.send(object("GET", "")
                                .query("restype", "container")
                                .query("comp", "list")
                                .queryIfAny("prefix", prefix)
                                .query("delimiter", "/")
                                .query("maxresults", http.tuning().pageSize())
                                .queryIfAny("marker", token))
                        .body(),
                "EnumerationResults");
        Map<String, Long> sizes = new HashMap<>();
        page.all("Blob").forEach(blob -> sizes.put(blob.text("Name"), Long.valueOf(blob.text("Content-Length"))));
        page.all("BlobPrefix").forEach(deeper -> sizes.put(deeper.text("Name"), 0L));
        return new Page(sizes, page.text("NextMarker"));
    }

    @Override
    Upload begin(String key) {
        // Uncommitted blocks belong to the blob's name, so two writers must not share ids.
        UUID writer = UUID.randomUUID();
        StringBuilder blocks = new StringBuilder();
        return new Upload() {
            @Override
            public void part(int number, byte[] bytes) throws IOException {
                String id = Base64.getEncoder()
                        .encodeToString(String.format(Locale.ROOT, "%s%06d", writer, number)
                                .getBytes(US_ASCII));
                http.send(object("PUT", key)
                        .query("comp", "block")
                        .query("blockid", id)
                        .data(bytes));
                blocks.append("<Latest>").append(id).append("</Latest>");
            }

            @Override
            public void complete(boolean overwrite) throws IOException {
                http.send(object("PUT", key)
                        .query("comp", "blocklist")
                        .unlessPresent(overwrite)
                        .text(
                                "application/xml",
                                "<?xml version=\"1.0\" encoding=\"utf-8\"?><BlockList>" + blocks + "</BlockList>"));
            }

            /** Azure drops uncommitted blocks by itself, and has no call for it. */
            @Override
            public void abort() {}
        };
    }
}
