package jrun.testbed;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** One host of the testbed. {@link Testbed#repair} undoes every change made through it. */
public final class Host {
    private final Testbed testbed;
    private final String name;
    private final String address;
    private final LiveProcess holder;

    Host(Testbed testbed, String name, String address) throws IOException {
        this.testbed = testbed;
        this.name = name;
        this.address = address;
        holder = new LiveProcess(Long.parseLong(
                Files.readString(testbed.area().resolve(name + ".pid")).strip()));
    }

    public String address() {
        return address;
    }

    /** An empty command for the user hpc, with jrun on PATH. */
    public Command user() {
        return as("hpc");
    }

    /** The same for the second user. */
    public Command guest() {
        return as("guest");
    }

    public Command root() {
        return new Command(Testbed.scriptWords("root", name));
    }

    private Command as(String user) {
        return new Command(Testbed.scriptWords("run", user + "@" + name))
                .env("PATH", testbed.bin() + ":/usr/local/bin:/usr/bin:/bin");
    }

    /** Reaches a file as this host sees it. */
    public Path path(Object absolute) {
        return holder.file("root" + absolute);
    }

    /** The processes of the unprivileged users. */
    public List<LiveProcess> processes() {
        return Testbed.processesOn(List.of(this));
    }

    /** The spawn agent, which is the only JVM on a node unless its ranks are JVMs too. */
    public LiveProcess agent() {
        List<LiveProcess> jvms = processes().stream().filter(LiveProcess::isJvm).toList();
        if (jvms.size() != 1) {
            throw new AssertionError(name + " should run one JVM, but runs " + jvms);
        }
        return jvms.getFirst();
    }

    /** How many logins its sshd has accepted. */
    public long logins() throws IOException {
        return Files.readAllLines(testbed.area().resolve(name + ".log")).stream()
                .filter(line -> line.startsWith("Accepted "))
                .count();
    }

    /** Runs a script as root now, and another at repair. */
    public void alter(String script, String undo) throws IOException {
        root().with("bash", "-ec", script).run().succeeded();
        testbed.onRepair(() -> root().with("bash", "-ec", undo).run().succeeded());
    }

    /** Replaces or creates a file. Outside /etc, /run and /tmp, and in /etc/ssh, every host sees the change. */
    public void write(Object file, String text) throws IOException {
        Path path = path(file);
        if (Files.exists(path)) {
            byte[] original = Files.readAllBytes(path);
            testbed.onRepair(() -> Files.write(path, original));
        } else {
            Files.createDirectories(path.getParent());
            testbed.onRepair(() -> Files.deleteIfExists(path));
        }
        Files.writeString(path, text);
    }

    public void replaceIn(Object file, String regex, String replacement) throws IOException {
        write(file, Files.readString(path(file)).replaceAll(regex, replacement));
    }

    /** Shows another file or folder in the place of this one, on this host alone. */
    public void mount(Object replacement, Object place) throws IOException {
        alter(
                Command.of("mount", "--bind", replacement, place).toString(),
                Command.of("umount", "--lazy", place).toString());
    }

    /** Makes a folder look empty on this host alone. */
    public void hide(Object folder) throws IOException {
        mount(Files.createDirectories(testbed.area().resolve("empty")), folder);
    }

    /** Adds an nftables rule for incoming packets, such as {@code tcp dport 22 drop}. */
    public void firewall(String rule) throws IOException {
        alter(
                "nft 'table inet faults { chain input { type filter hook input priority 0; " + rule + "; }; }'",
                "nft flush ruleset");
    }

    /** Drops every packet to and from the other hosts, with no notice to either side. */
    public void cutOff() throws IOException {
        alter(
                "nft 'table inet cut { chain input { type filter hook input priority 0; iif eth0 drop; };"
                        + " chain output { type filter hook output priority 0; oif eth0 drop; }; }'",
                "nft flush ruleset");
    }

    public void stopSshd() throws IOException {
        Testbed.script("stop-sshd", name).run().succeeded();
        restoreSshdAtRepair();
    }

    /** Restarts sshd with arguments such as {@code -p 2222}. */
    public void startSshd(Object... arguments) throws IOException {
        restoreSshdAtRepair();
        Testbed.script("start-sshd", name).with(arguments).run().succeeded();
    }

    private void restoreSshdAtRepair() {
        testbed.onRepair(() -> Testbed.script("start-sshd", name).run().succeeded());
    }

    String network() {
        return holder.network();
    }

    @Override
    public String toString() {
        return name;
    }
}
