package jrun.protocol;

import java.util.Map;

/**
 * What a spawned job's PMI servers need to know of its parent.
 *
 * @param job the name of the job that spawned it
 * @param rank the rank that asked
 * @param preput keys that the new job starts with
 */
public record SpawnParent(String job, int rank, Map<String, String> preput) {}
