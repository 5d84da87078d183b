package dev.rookery.storage;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** A bucket of Amazon S3, or of a service that speaks its protocol. */
final class S3Bucket extends Bucket {
    /** Joining the parts of a large object may take minutes. */
    private static final long JOINED_BYTES_PER_SECOND = 100_000_000;

    private final String address;

    /** @param address of the bucket, without a slash at its end */
    S3Bucket(Http http, String address) {
        super(http);
        this.address = address;
    }

    @Override
    Request object(String method, String key) {
        return new Request(method, address + "/" + Request.encodePath(key));
    }

    @Override
    Page list(String prefix, String token) throws IOException {
        Xml page = xml(
                object("GET", "")
                        .query("list-type", 2)
                        .query("prefix", prefix)
                        .query("delimiter", "/")
                        .query("max-keys", http.tuning().pageSize())
                        .queryIfAny("continuation-token", token),
                "ListBucketResult");
        Map<String, Long> sizes = new HashMap<>();
        page.all("Contents").forEach(object -> sizes.put(object.text("Key"), Long.valueOf(object.text("Size"))));
        page.all("CommonPrefixes").forEach(deeper -> sizes.put(deeper.text("Prefix"), 0L));
        boolean more = page.text("IsTruncated").equals("true");
        if (more && page.text("NextContinuationToken").isEmpty()) {
            throw new IOException("the server cut its listing short and offers no next page");
        }
        return new Page(sizes, more ? page.text("NextContinuationToken") : "");
    }

    @Override
    Upload begin(String key) throws IOException {
        String id = xml(object("POST", key).query("uploads", ""), "InitiateMultipartUploadResult")
                .text("UploadId");
        StringBuilder parts = new StringBuilder();
        return new Upload() {
            private long size;

            @Override
            public void part(int number, byte[] bytes) throws IOException {
                size += bytes.length;
                String tag = etag(http.send(object("PUT", key)
                        .query("uploadId", id)
                        .query("partNumber", number)
                        .data(bytes)));
                parts.append(
                        "<Part><PartNumber>" + number + "</PartNumber><ETag>" + Xml.escape(tag) + "</ETag></Part>");
            }

            @Override
            public void complete(boolean overwrite) throws IOException {
                xml(
                        object("POST", key)
                                .query("uploadId", id)
                                .unlessPresent(overwrite)
                                .work(Duration.ofSeconds(size / JOINED_BYTES_PER_SECOND))
                                .text(
                                        "application/xml",
                                        "<CompleteMultipartUpload>" + parts + "</CompleteMultipartUpload>"),
                        "CompleteMultipartUploadResult");
            }

            @Override
            public void abort() throws IOException {
                abortUpload(key, id);
            }
        };
    }

    /** One page is enough: a dump has an upload for each of its threads. */
    @Override
    void abortUploads(String prefix) throws IOException {
        for (Xml upload : xml(
                        object("GET", "").query("uploads", "").query("prefix", prefix), "ListMultipartUploadsResult")
                .all("Upload")) {
            String key = upload.text("Key");
            if (key.startsWith(prefix) && key.indexOf('/', prefix.length()) < 0) {
                abortUpload(key, upload.text("UploadId"));
            }
        }
    }

    private void abortUpload(String key, String id) throws IOException {
        http.send(object("DELETE", key).query("uploadId", id));
    }

    private Xml xml(Request request, String root) throws IOException {
        return Xml.parse(http.send(request).body(), root);
    }
}
