package jrun.model.placement;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jrun.model.text.UsageException;
import jrun.protocol.Topology;

/** Divides the GPUs that the job can already see, through the variables that the vendors' runtimes read. */
final class Gpus {
    private static final String CUDA = "CUDA_VISIBLE_DEVICES";
    private static final String HIP = "HIP_VISIBLE_DEVICES";
    private static final String ROCR = "ROCR_VISIBLE_DEVICES";

    private final Topology topology;
    private final Map<String, String> environment;

    Gpus(Topology topology, Map<String, String> environment) {
        this.topology = topology;
        this.environment = environment;
    }

    /** The variables of each rank; none when {@code each} is 0. */
    List<Map<String, String>> divide(int ranks, int each) {
        Map<String, List<String>> visible = each == 0 ? Map.of() : visible();
        long needed = (long) ranks * each;
        visible.forEach((name, devices) -> {
            if (needed > devices.size()) {
                String found = environment.containsKey(name)
                        ? name + "=" + environment.get(name) + " shows " + devices.size()
                        : "the node shows " + devices.size();
                throw new UsageException("--gpus-per-rank " + each + " needs " + needed
                        + (needed == 1 ? " GPU" : " GPUs") + ", but " + found
                        + "; run fewer ranks on the node, or leave the option out");
            }
        });
        var shares = new ArrayList<Map<String, String>>();
        for (int rank = 0; rank < ranks; rank++) {
            int first = rank * each;
            var share = new TreeMap<String, String>();
            visible.forEach((name, devices) -> share.put(name, String.join(",", devices.subList(first, first + each))));
            shares.add(share);
        }
        return shares;
    }

    private Map<String, List<String>> visible() {
        var visible = new TreeMap<String, List<String>>();
        for (String name : Topology.GPU_VARIABLES) {
            String value = environment.get(name);
            if (value != null) {
                visible.put(name, devices(value));
            }
        }
        // On AMD hardware these two count within ROCR's list, so narrowing both would hide the rank's own device.
        if (visible.containsKey(CUDA) || visible.containsKey(HIP)) {
            visible.remove(ROCR);
        }
        if (!visible.isEmpty()) {
            return visible;
        }
        int nvidia = topology.nvidiaGpus();
        return nvidia > 0 ? Map.of(CUDA, upTo(nvidia)) : Map.of(ROCR, upTo(topology.amdGpus()));
    }

    private static List<String> devices(String list) {
        var devices = new ArrayList<String>();
        for (String entry : list.split(",", -1)) {
            // A runtime stops at the first entry that names no device, and schedulers use that to hide them all.
            if (entry.isBlank() || entry.strip().startsWith("-") || entry.equals("NoDevFiles")) {
                break;
            }
            devices.add(entry.strip());
        }
        return devices;
    }

    private static List<String> upTo(int count) {
        var numbers = new ArrayList<String>();
        for (int i = 0; i < count; i++) {
            numbers.add(Integer.toString(i));
        }
        return numbers;
    }
}
