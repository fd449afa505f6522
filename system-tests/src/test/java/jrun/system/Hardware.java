package jrun.system;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jrun.testbed.Host;

/** RDMA adapters and GPUs for one host: files in the kernel's formats, mounted where the kernel would show them. */
final class Hardware {
    private final Host host;
    private final Path root;

    Hardware(Host host, Path folder) throws IOException {
        this.host = host;
        root = Files.createDirectory(folder.resolve("hardware-" + host));
    }

    Hardware activePort(String device, int port, int lid) throws IOException {
        return port(device, port, "4: ACTIVE", "5: LinkUp", "InfiniBand", "56 Gb/sec (4X FDR)", lid, 1);
    }

    Hardware rocePort(String device, int port) throws IOException {
        return port(device, port, "4: ACTIVE", "5: LinkUp", "Ethernet", "40 Gb/sec (4X QDR)", 0, 0);
    }

    Hardware downPort(String device, int port) throws IOException {
        return port(device, port, "1: DOWN", "2: Polling", "InfiniBand", "10 Gb/sec (4X SDR)", 0, 0);
    }

    Hardware unmanagedPort(String device, int port) throws IOException {
        return port(device, port, "2: INIT", "5: LinkUp", "InfiniBand", "40 Gb/sec (4X QDR)", 0, 0);
    }

    Hardware gpu(String model) throws IOException {
        write("driver/nvidia/gpus/0000:03:00.0/information", "Model: \t\t " + model + "\nIRQ:   \t\t 40");
        return this;
    }

    Hardware gpuWithoutDriver() throws IOException {
        write("pci/0000:03:00.0/vendor", "0x1002");
        write("pci/0000:03:00.0/device", "0x740f");
        write("pci/0000:03:00.0/class", "0x038000");
        return this;
    }

    void mount() throws IOException {
        if (Files.exists(root.resolve("class"))) {
            // MPI libraries still need to find the host's network interfaces.
            host.root()
                    .with("cp", "-a", "/sys/class/net", root.resolve("class"))
                    .run();
            host.mount(root.resolve("class"), "/sys/class");
        }
        if (Files.exists(root.resolve("driver"))) {
            host.mount(root.resolve("driver"), "/proc/driver");
        }
        if (Files.exists(root.resolve("pci"))) {
            host.mount(root.resolve("pci"), "/sys/bus/pci/devices");
        }
    }

    private Hardware port(
            String device, int port, String state, String physical, String layer, String rate, int lid, int smLid)
            throws IOException {
        String folder = "class/infiniband/" + device + "/ports/" + port + "/";
        write(folder + "state", state);
        write(folder + "phys_state", physical);
        write(folder + "link_layer", layer);
        write(folder + "rate", rate);
        write(folder + "lid", "0x" + Integer.toHexString(lid));
        write(folder + "sm_lid", "0x" + Integer.toHexString(smLid));
        return this;
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.writeString(root.resolve(name), text + "\n");
    }
}
