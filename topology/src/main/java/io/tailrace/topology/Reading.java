package io.tailrace.topology;

import io.tailrace.topology.model.Topology;
import java.util.List;
import java.util.Optional;

/**
 * What came of reading a file.
 *
 * @param topology present if no problem is an error
 * @param problems in the order of their lines
 */
public record Reading(Optional<Topology> topology, List<Problem> problems) {}
