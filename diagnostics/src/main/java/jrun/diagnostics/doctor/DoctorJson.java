package jrun.diagnostics.doctor;

import java.util.List;
import java.util.Locale;
import jrun.diagnostics.format.Json;
import jrun.protocol.NodeFacts;
import jrun.protocol.ProgramFacts;
import jrun.protocol.Reply;
import org.jspecify.annotations.Nullable;

/** {@code jrun doctor --json}. docs/troubleshooting.md gives the shape, which scripts rely on. */
public final class DoctorJson {
    private DoctorJson() {}

    public static Json of(DoctorReport report, List<Finding> findings) {
        return new Json()
                .with("ok", report.count(Finding.Level.FAILURE) == 0)
                .with("findings", findings.stream().map(DoctorJson::finding).toList())
                .with(
                        "hosts",
                        report.machines().values().stream()
                                .map(machine -> host(machine, report.programs().get(machine.host())))
                                .toList());
    }

    private static Json finding(Finding finding) {
        return new Json()
                .with("check", finding.check())
                .with("level", finding.level().name().toLowerCase(Locale.ROOT))
                .with("hosts", finding.hosts())
                .with("text", finding.text())
                .with("remedy", finding.remedy());
    }

    private static Json host(HostFacts machine, Reply.@Nullable Program program) {
        NodeFacts facts = machine.facts();
        return new Json()
                .with("host", machine.host())
                .with("host_name", machine.agent().hostName())
                .with("kernel", facts.kernel())
                .with("glibc", facts.glibc())
                .with("addresses", facts.addresses())
                .with("resolves", facts.resolved())
                .with("memlock", facts.limits().lockedBytes())
                .with("open_files", facts.limits().openFiles())
                .with("shm_free", facts.sharedMemoryFree())
                .with(
                        "gpus",
                        facts.gpus().stream()
                                .map(gpu ->
                                        new Json().with("model", gpu.model()).with("driver", gpu.driver()))
                                .toList())
                .with("rdma", facts.ports().stream().map(DoctorJson::port).toList())
                .with("program", program == null || program.facts() == null ? null : program(program.facts()));
    }

    private static Json port(NodeFacts.RdmaPort port) {
        return new Json()
                .with("device", port.device())
                .with("port", port.port())
                .with("state", port.state())
                .with("physical_state", port.physicalState())
                .with("link_layer", port.linkLayer())
                .with("rate", port.rate())
                .with("lid", port.lid())
                .with("sm_lid", port.smLid());
    }

    private static Json program(ProgramFacts program) {
        return new Json()
                .with("path", program.path())
                .with("sha256", program.sha256())
                .with("missing", program.missing())
                .with("mpi", program.mpiFamily());
    }
}
