package jrun.protocol;

/**
 * What a rank is doing.
 *
 * @param pid the process that does the rank's work, which behind a wrapper script is not the one that jrun started
 * @param name that process's name
 * @param cpuPercent of one core, for all the rank's processes
 * @param kernelFunction where it waits, or empty
 */
public record RankActivity(
        int pid, String name, State state, int cpuPercent, String kernelFunction, boolean mpiLoaded) {

    public enum State {
        RUNNING("running"),
        SLEEPING("sleeping"),
        STOPPED("stopped"),
        BLOCKED("blocked on disk");

        private final String words;

        State(String words) {
            this.words = words;
        }

        public String words() {
            return words;
        }
    }
}
