package dev.rookery.runtime;

import jakarta.enterprise.context.Dependent;
import jakarta.ws.rs.core.Application;

/** Names no class, so it holds every resource. Helidon's own stand-in would leave the contracts out of /openapi. */
@Dependent
public class ServiceApplication extends Application {}
