package jrun.protocol;

import java.util.List;

/**
 * The functions that a rank's main thread is in, outermost first.
 *
 * @param trouble why there is no stack, or empty; then the one frame is what /proc has
 */
public record RankStack(List<String> frames, String trouble) {}
