package dev.rookery.worker;

import dev.rookery.contracts.service.Service;
import dev.rookery.contracts.util.TaskSteps;
import jakarta.ws.rs.Path;

/** A service that has nothing but steps. */
@Service("errand-service")
@Path("errand")
public interface ErrandApi extends TaskSteps {}
