package dev.rookery.storage;

import java.util.function.Function;

/**
 * A bucket that is allowed, and the means to reach it. Making one reads local files and sends nothing.
 *
 * @param shown the bucket in messages
 */
record Login(String shown, Http.Signer signer, Function<Http, Bucket> bucket) {}
