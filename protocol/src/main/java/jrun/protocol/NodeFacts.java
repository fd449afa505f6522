package jrun.protocol;

import java.util.List;
import java.util.Map;

/**
 * What a node has and allows.
 *
 * @param addresses its own, without loopback and link-local ones
 * @param resolved the addresses of each name that was asked for; none if it is unknown there
 * @param sharedMemoryFree bytes, or -1 if /dev/shm cannot be written
 * @param closedDevices RDMA device files that the kernel has registered, and that this user cannot open
 */
public record NodeFacts(
        String kernel,
        String glibc,
        List<String> addresses,
        Map<String, List<String>> resolved,
        HardLimits limits,
        long sharedMemoryFree,
        List<Gpu> gpus,
        List<RdmaPort> ports,
        List<String> closedDevices) {

    /** -1 is unlimited. */
    public record HardLimits(long lockedBytes, long openFiles, long fileLocks) {}

    /** {@code driver} is empty if none is bound to it. */
    public record Gpu(String model, String driver) {}

    /** In the kernel's words: a state is DOWN, INIT, ARMED or ACTIVE, and a link layer InfiniBand or Ethernet. */
    public record RdmaPort(
            String device,
            int port,
            String state,
            String physicalState,
            String linkLayer,
            String rate,
            int lid,
            int smLid) {

        public boolean isActive() {
            return state.startsWith("ACTIVE");
        }

        public boolean isInfiniBand() {
            return linkLayer.equals("InfiniBand");
        }
    }
}
