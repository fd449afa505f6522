package jrun.testbed;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;

/** The MPI libraries that programs are built against. */
public enum Mpi {
    MPICH_4("mpich", false),
    OPEN_MPI_4("openmpi", false),
    MPICH_5("mpich", true),
    MVAPICH_4("mvapich", true),
    INTEL_MPI("impi_rt", true),
    OPEN_MPI_5("openmpi", true);

    private static final Path CONDA_PREFIXES =
            Path.of(Objects.requireNonNullElse(System.getenv("JRUN_TEST_MPI"), "/var/tmp/jrun-mpi"));

    private final String packageName;
    private final boolean conda;

    Mpi(String packageName, boolean conda) {
        this.packageName = packageName;
        this.conda = conda;
    }

    /** From conda-forge, and otherwise from Debian. */
    public boolean isFromConda() {
        return conda;
    }

    public boolean isInstalled() {
        return Files.exists(conda ? prefix().resolve("lib/libmpi.so") : tool("mpicc"));
    }

    public Path prefix() {
        return conda ? CONDA_PREFIXES.resolve(packageName) : Path.of("/usr");
    }

    /** One of the library's own programs, such as {@code mpiexec}. */
    public Path tool(String name) {
        return prefix().resolve("bin").resolve(conda ? name : name + "." + packageName);
    }

    /** What a user's module file would set for this library. */
    public Map<String, String> environment() {
        return this == INTEL_MPI
                ? Map.of("I_MPI_ROOT", prefix().toString(), "FI_PROVIDER_PATH", prefix() + "/lib", "FI_PROVIDER", "tcp")
                : Map.of();
    }

    /** The same, and the library kept to TCP: it then starts sooner, and MPICH's spawns between hosts do not hang. */
    public Map<String, String> environmentOnTcp() {
        return switch (this) {
            case MPICH_5 -> Map.of("MPIR_CVAR_CH4_NETMOD", "ofi", "FI_PROVIDER", "tcp");
            case OPEN_MPI_4, OPEN_MPI_5 ->
                Map.of(
                        "OMPI_MCA_pml", "ob1",
                        "OMPI_MCA_btl", "self,tcp",
                        "OMPI_MCA_osc", "^ucx",
                        "OMPI_MCA_mpi_yield_when_idle", "1");
            default -> environment();
        };
    }

    /** Builds {@code programs/NAME.c}, once for each site. */
    public Path build(Site site, String name) throws IOException {
        if (!conda) {
            return Programs.build(site, name, name(), Command.of(tool("mpicc")));
        }
        // conda-forge's wrappers want its own compiler. Intel's runtime has no headers, but keeps MPICH's ABI.
        String headers = this == INTEL_MPI ? mpichHeaders() : "-I" + prefix().resolve("include");
        Path lib = prefix().resolve("lib");
        return Programs.build(site, name, name(), Command.of("gcc", headers), "-L" + lib, "-Wl,-rpath," + lib, "-lmpi");
    }

    private static String mpichHeaders() throws IOException {
        String compileLine =
                Command.of(MPICH_4.tool("mpicc"), "-show").run().succeeded().out();
        return compileLine.replaceAll("(?s).*?(-I\\S+).*", "$1");
    }
}
