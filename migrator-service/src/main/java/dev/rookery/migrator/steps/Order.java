package dev.rookery.migrator.steps;

import dev.rookery.migrator.config.Config;
import java.nio.file.Path;

/**
 * A task's input. It has the configuration as it was at the call, so a later set_config does not reach a running task.
 *
 * @param home the migrator's
 */
public record Order(Config config, Path home, Path out, boolean planOnly) {}
