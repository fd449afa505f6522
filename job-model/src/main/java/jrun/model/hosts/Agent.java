package jrun.model.hosts;

/**
 * An agent that has checked in.
 *
 * @param machine equal for agents whose ranks could share memory
 * @param hostName what the machine calls itself
 * @param local it runs inside this process
 * @param route how it is connected, in words
 */
public record Agent(int number, String machine, String hostName, int pid, boolean local, String route) {}
