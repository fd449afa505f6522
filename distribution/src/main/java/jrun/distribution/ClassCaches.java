package jrun.distribution;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Gives each role a class cache of its own, as a JVM loads every class in its cache at start. The role does its real
 * work once while the JVM records, and the recording is then turned into the cache.
 */
final class ClassCaches {
    /** Across two nodes jrun-hello would pass its token over a real network, and a build keeps to loopback. */
    private static final String PMI_CLIENT = "for c in 'init pmi_version=1' \"put key=$PMI_RANK value=v\" barrier_in"
            + " 'get key=0' finalize; do echo \"cmd=$c\" >&$PMI_FD; read -r r <&$PMI_FD; echo \"$r\"; done";

    private interface Exercise {
        void run() throws IOException;
    }

    private final Path tree;
    private final Path scratch;
    private final Map<String, String> environment;

    ClassCaches(Path tree) throws IOException {
        this.tree = tree;
        // Not under target: the path of a Unix socket has to be short.
        scratch = Files.createTempDirectory("jrun-build");
        environment = Map.of(
                "PATH",
                "/usr/bin:/bin",
                "HOME",
                scratch.toString(),
                "JRUN_RUNTIME_DIR",
                scratch.toString(),
                "JRUN_JVM_OPTIONS",
                "-Duser.home=" + scratch);
    }

    void create() throws IOException, GeneralSecurityException {
        try (var sshd = new TrainingSshd(scratch)) {
            String remote = "localhost port=" + sshd.port() + "\n";
            String both = Files.writeString(scratch.resolve("both"), "localhost\n" + remote)
                    .toString();
            String far = Files.writeString(scratch.resolve("far"), remote).toString();
            String[] patient = {"--launcher", "sshj", "--iface", "lo", "--connect-timeout", "120", "--timeout", "300"};
            train("hello", () -> jrun(new String[0], "-np", "1", "jrun-hello"));
            train("pmix", () -> Tools.run(environment, List.of(tree + "/libexec/jrun-pmix", "--train")));
            train("agent", () -> jrun(patient, "-np", "2", "-hostfile", far, "jrun-hello"));
            train("launcher", () -> jrun(patient, "-ppn", "2", "-hostfile", both, "A=b", "bash", "-c", PMI_CLIENT));
            train("client", () -> {
                jrun(new String[0], "up");
                try {
                    jrun(new String[0], "-np", "2", "jrun-hello");
                } finally {
                    jrun(new String[0], "down");
                }
            });
        } finally {
            Tools.run("rm", "-rf", scratch.toString());
        }
    }

    private void jrun(String[] options, String... arguments) throws IOException {
        var command = new ArrayList<>(List.of(tree.resolve("bin/jrun").toString()));
        command.addAll(List.of(options));
        command.addAll(List.of(arguments));
        Tools.run(environment, command);
    }

    private void train(String role, Exercise exercise) throws IOException {
        Path options = tree.resolve("lib/roles/" + role);
        String usual = Files.readString(options);
        String recording = quoted("-XX:AOTConfiguration=" + scratch.resolve(role + ".recording"));
        try {
            Files.writeString(options, "-XX:AOTMode=record\n" + recording + usual);
            exercise.run();
            Path cache = scratch.resolve(role + ".aot");
            Files.writeString(options, "-XX:AOTMode=create\n" + recording + quoted("-XX:AOTCache=" + cache) + usual);
            // Through the launch scripts' own function, so that the class path and options are those of a real start.
            String start = "_jrun_home=$1; . \"$1/libexec/start-java\"; _jrun_start \"$2\" \"$2\"";
            Tools.run(environment, List.of("/bin/bash", "-c", start, "bash", tree.toString(), role));
            Files.move(cache, tree.resolve("lib/" + role + ".aot"));
        } finally {
            Files.writeString(options, usual);
        }
    }

    private static String quoted(String option) {
        return "\"" + option + "\"\n";
    }
}
