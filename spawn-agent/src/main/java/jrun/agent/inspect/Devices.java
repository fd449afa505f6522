package jrun.agent.inspect;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jrun.linux.Proc;
import jrun.protocol.NodeFacts;

/** Reads RDMA ports and GPUs from sysfs. */
final class Devices {
    private static final String RDMA = "/sys/class/infiniband/";
    private static final String PCI = "/sys/bus/pci/devices/";
    private static final String NVIDIA = "/proc/driver/nvidia/gpus/";
    private static final Map<String, String> VENDORS = Map.of("0x10de", "NVIDIA", "0x1002", "AMD", "0x8086", "Intel");

    private Devices() {}

    static List<NodeFacts.RdmaPort> ports() {
        var ports = new ArrayList<NodeFacts.RdmaPort>();
        for (String device : list(RDMA)) {
            for (String number : list(RDMA + device + "/ports")) {
                String port = RDMA + device + "/ports/" + number + "/";
                ports.add(new NodeFacts.RdmaPort(
                        device,
                        number(number),
                        name(Proc.text(port + "state")),
                        name(Proc.text(port + "phys_state")),
                        Proc.text(port + "link_layer"),
                        Proc.text(port + "rate"),
                        number(Proc.text(port + "lid")),
                        number(Proc.text(port + "sm_lid"))));
            }
        }
        return ports;
    }

    static List<String> closedVerbsDevices() {
        return list("/sys/class/infiniband_verbs").stream()
                .filter(name -> name.startsWith("uverbs"))
                .map(name -> "/dev/infiniband/" + name)
                .filter(path -> !new File(path).canWrite())
                .toList();
    }

    /** By the PCI bus, which shows a GPU whose driver is missing too. */
    static List<NodeFacts.Gpu> gpus() {
        var gpus = new TreeMap<String, NodeFacts.Gpu>();
        for (String address : list(PCI)) {
            String device = PCI + address + "/";
            String vendor = VENDORS.get(Proc.text(device + "vendor"));
            if (vendor != null && computes(vendor, Proc.text(device + "class"))) {
                String driver = new File(Proc.link(device + "driver")).getName();
                gpus.put(
                        address,
                        new NodeFacts.Gpu(vendor + " device " + Proc.text(device + "device"), versioned(driver)));
            }
        }
        for (String address : list(NVIDIA)) {
            String model = Proc.field(Proc.text(NVIDIA + address + "/information"), "Model:");
            gpus.put(address, new NodeFacts.Gpu(model.isEmpty() ? "NVIDIA" : model, versioned("nvidia")));
        }
        return List.copyOf(gpus.values());
    }

    /** Sorted, and empty if there is no such directory. */
    private static List<String> list(String directory) {
        return Proc.list(directory).stream().sorted().toList();
    }

    /** Class 03 is display and 12 is accelerator. Intel's VGA devices, 0300, are part of the processor. */
    private static boolean computes(String vendor, String pciClass) {
        return vendor.equals("Intel")
                ? pciClass.startsWith("0x0380")
                : pciClass.startsWith("0x03") || pciClass.startsWith("0x12");
    }

    private static String versioned(String driver) {
        return (driver + " " + Proc.text("/sys/module/" + driver + "/version")).strip();
    }

    /** States read {@code 4: ACTIVE}. The read fails if the driver cannot query the port. */
    private static String name(String state) {
        return state.isEmpty()
                ? "UNKNOWN"
                : state.substring(state.indexOf(':') + 1).strip();
    }

    private static int number(String text) {
        try {
            return Integer.decode(text);
        } catch (NumberFormatException unreadable) {
            return 0;
        }
    }
}
