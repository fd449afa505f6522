package jrun.protocol;

/** The caller's umask and soft limits, which ranks get as far as their node allows. -1 is unlimited. */
public record CallerAttributes(int umask, long stack, long core, long openFiles) {}
