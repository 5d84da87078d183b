package dev.rookery.contracts.service;

import org.jspecify.annotations.Nullable;

/** How far a call has come. {@code total} is null when it is not known. */
public record Progress(long done, @Nullable Long total, String message) {}
