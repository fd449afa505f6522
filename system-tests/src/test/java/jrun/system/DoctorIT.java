package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.Command;
import jrun.testbed.Mpi;
import org.junit.jupiter.api.Test;

class DoctorIT extends ClusterTest {
    @Test
    void aHealthyClusterFoldsIntoOneLineForEachCheck() throws IOException {
        Path program = build(Mpi.OPEN_MPI_4, "misbehave");
        assertThat(jrun("doctor -H node[1-3]", program).run().succeeded().out())
                .containsPattern("ok +tcp +node\\[1-3]: all 6 ")
                .containsPattern("ok +libraries +node\\[1-3]: .*Open MPI")
                .containsPattern("ok +rdma +node\\[1-3]: no RDMA")
                .doesNotContain("FAIL", "node2");
        jrun("doctor --quiet -H node[1-3]").run().succeeded().printed();
        String sum = Command.of("sha256sum", program).run().out().substring(0, 64);
        shell("jrun doctor --json -H node1 " + program + " | python3 -c \"import json, sys; j = json.load(sys.stdin);"
                        + " print(j['ok'], j['hosts'][0]['addresses'][0], j['hosts'][0]['program']['sha256'])\"")
                .run()
                .succeeded()
                .printed("True " + node1.address() + " " + sum);
    }

    @Test
    @ColdOnly
    void whatWouldBreakAJobFails() throws IOException {
        Path program = build(Mpi.MPICH_4, "misbehave");
        String library = Command.of("ldd", program).run().out().replaceAll("(?s).*libmpich\\S* => (\\S+).*", "$1");
        node1.mount(
                Path.of(library.replace("libmpich.so.12", "libmpi.so.40")).toRealPath(),
                Path.of(library).toRealPath());
        node2.firewall("ip saddr " + node1.address() + " tcp flags & (syn | ack) == syn reject with tcp reset");
        node2.alter("mount -t tmpfs -o size=1m tmpfs /dev/shm", "umount /dev/shm");
        node3.hide(dir);
        node4.stopSshd();
        new Hardware(node1, dir).activePort("mlx5_0", 1, 7).mount();
        atLogin(node1, "ulimit -l 64");
        String out = jrun("doctor --quiet --connect-timeout 4 -H head,node[1-4]", program)
                .in(folder("work"))
                .run()
                .exited(1)
                .out();
        assertThat(out)
                .containsPattern("login +node4: .*refused")
                .containsPattern("tcp +node1: cannot connect to node2: connection refused")
                .containsPattern("directory +node3")
                .containsPattern("libraries +node1: .*Open MPI\\s+Unlike head,node2")
                .containsPattern("limits +node1: .*memlock.*64 KiB")
                .containsPattern("shm +node2")
                .doesNotContain("ok  ", "warn  ");
    }

    @Test
    @ColdOnly
    void aMissingProgramOrLibraryFails() throws IOException {
        Path lib = folder("lib");
        Path program = folder("bin").resolve("app");
        shell("echo 'int f(void) { return 0; }' | gcc -shared -xc - -o lib/libown.so &&"
                        + " echo 'int f(void); int main(void) { return f(); }' | gcc -xc - -Llib -lown -o bin/app")
                .run()
                .succeeded();
        node2.hide(lib);
        node3.hide(program.getParent());
        assertThat(jrun("doctor -H node[1-3] bin/app")
                        .env("LD_LIBRARY_PATH", lib)
                        .run()
                        .exited(1)
                        .out())
                .containsPattern("ok +libraries +node1")
                .containsPattern("FAIL +libraries +node2: missing: libown.so")
                .containsPattern("FAIL +program +node3: .*not found");
    }

    @Test
    @ColdOnly
    void odditiesAreShownAndDoNotFail() throws IOException {
        Path program = script("app", "true");
        node3.mount(script("older", "false"), program);
        node1.replaceIn("/etc/hosts", "\\S+ node1", "127.0.1.1 node1");
        node2.replaceIn("/etc/hosts", "\\S+ node3", "");
        node4.alter("hostname node3", "hostname node4");
        atLogin(node2, "ulimit -n 1024 -x 100");
        new Hardware(node1, dir)
                .activePort("mlx5_0", 1, 7)
                .downPort("mlx5_0", 2)
                .gpuWithoutDriver()
                .mount();
        assertThat(jrun("doctor -H node[1-4] ./app").run().succeeded().out())
                .containsPattern("warn +names +node1: .*127.0.1.1")
                .containsPattern("warn +names +node2: cannot resolve node3")
                .containsPattern("warn +names +node\\[3-4]: duplicate")
                .containsPattern("ok +tcp +node\\[1-4]: all 12 ")
                .containsPattern("warn +program +node3: .*SHA-256")
                .containsPattern("warn +limits +node2: open files: 1024")
                .containsPattern("warn +limits +node2: file locks")
                .containsPattern("warn +gpu +node1: .*AMD.*no driver")
                .containsPattern("note +rdma +node1");
    }
}
