package jrun.protocol;

import java.util.Map;

/** What a spawned job's PMI servers need to know of its parent. */
public record Parentage(Map<String, String> preput) {}
