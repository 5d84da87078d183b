package dev.rookery.contracts.service;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks the JAX-RS interface of a service. Each method is a {@code POST} with a {@code Path} of its own, takes one
 * record as its body and returns anything that JSON can hold. A method whose record is a {@link
 * dev.rookery.contracts.tool.Tool} is that tool; the others are for services alone.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Service {
    /** The name in messages and in Compose, such as {@code sandbox-service}. */
    String value();
}
