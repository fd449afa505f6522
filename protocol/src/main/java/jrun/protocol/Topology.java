package jrun.protocol;

import java.util.List;
import java.util.Map;

/**
 * A node's processors and GPUs, cut down to those that its agent may use.
 *
 * @param cores the processors of each core, in socket order
 * @param gpuVariables those of {@link #GPU_VARIABLES} that the node's login has set
 */
public record Topology(
        List<List<Integer>> cores,
        List<List<Integer>> sockets,
        List<List<Integer>> numaNodes,
        int nvidiaGpus,
        int amdGpus,
        Map<String, String> gpuVariables) {
    /** The variables by which the vendors' runtimes choose devices. */
    public static final List<String> GPU_VARIABLES =
            List.of("CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "ZE_AFFINITY_MASK");
}
