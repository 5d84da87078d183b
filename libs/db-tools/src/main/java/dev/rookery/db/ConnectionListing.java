package dev.rookery.db;

import dev.rookery.access.profile.Environment;
import dev.rookery.access.profile.Profile;

/** A configured connection as callers see it: no secret, and the URI in canonical form. */
public record ConnectionListing(
        String name, String uri, String engine, Environment env, boolean readOnly, boolean masked, boolean tunnelled) {
    public static ConnectionListing of(Profile profile) {
        return new ConnectionListing(
                profile.name(),
                profile.uri().toString(),
                profile.uri().scheme().engine(),
                profile.env(),
                profile.readOnly(),
                profile.masked(),
                profile.tunnelled());
    }
}
