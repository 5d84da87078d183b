package dev.rookery.engines;

import java.util.List;

/**
 * What must hold for a statement to count.
 *
 * @param ruleOutRoutines if the probes pass, the statement runs no stored code
 */
public record Premises(List<Probe> probes, boolean ruleOutRoutines) {}
