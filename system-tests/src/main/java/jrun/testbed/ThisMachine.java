package jrun.testbed;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The current user on this machine, with a home and a temporary folder of their own. It needs no root. */
public final class ThisMachine implements Site {
    private final Path area = Files.createTempDirectory("jrun-test");
    private final Path home = Files.createDirectory(area.resolve("home"));
    private final Path temporary = Files.createDirectory(area.resolve("tmp"));
    private final Path bin;

    public ThisMachine() throws IOException {
        bin = Checkout.install(area.resolve("opt"));
    }

    @Override
    public Command user() {
        return new Command(List.of("env", "-i", "HOME=" + home, "TMPDIR=" + temporary, "LANG=C.UTF-8"))
                .env("JRUN_RUNTIME_DIR", temporary)
                .env("PATH", bin + ":/usr/bin:/bin")
                .in(home);
    }

    @Override
    public Path home() {
        return home;
    }

    @Override
    public List<LiveProcess> processes() {
        return LiveProcess.all().stream()
                .filter(process -> process.environment().contains("HOME=" + home))
                .toList();
    }

    @Override
    public List<Path> temporaryFiles() throws IOException {
        return Folders.contents(temporary);
    }

    @Override
    public void close() throws IOException {
        Command.of("rm", "-rf", area).run().succeeded();
    }
}
