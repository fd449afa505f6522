package jrun.testbed;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Builds the C programs of system-tests/programs where a site's user can run them. */
public final class Programs {
    private Programs() {}

    /** Builds {@code programs/NAME.c} without MPI, once for each site. */
    public static Path build(Site site, String name, String... libraries) throws IOException {
        return build(site, name, "plain", Command.of("gcc"), libraries);
    }

    static Path build(Site site, String name, String flavour, Command compiler, String... libraries)
            throws IOException {
        Path program = Files.createDirectories(site.home().resolve("programs/" + flavour))
                .resolve(name);
        if (!Files.exists(program)) {
            compiler.with("-O1", "-Wall", "-o", program, Checkout.ROOT.resolve("system-tests/programs/" + name + ".c"))
                    .with((Object[]) libraries)
                    .run()
                    .succeeded();
        }
        return program;
    }
}
