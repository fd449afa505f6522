package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Wherever {@code ssh host true} works without a prompt, jrun works with no option. */
@ColdOnly
class LoginIT extends ClusterTest {
    private static final String KNOWN_HOSTS = ".ssh/known_hosts";
    private static final String AUTHORIZED_KEYS = ".ssh/authorized_keys";

    @ParameterizedTest
    @ValueSource(strings = {"auto", "sshj", "ssh"})
    void eachLauncherLogsInOncePerHost(String launcher) throws IOException {
        long before = node1.logins();

        job("--launcher " + launcher + " -np 4 -H node1,node2", WHERE)
                .run()
                .succeeded()
                .printed("0 node1", "1 node2", "2 node1", "3 node2");

        assertThat(node1.logins()).isEqualTo(before + 1);
    }

    @Test
    void theLaunchingHostNeedsNoSshUnderAnyName() throws IOException {
        head.stopSshd();
        head.replaceIn("/etc/hosts", " head", " head login.cluster");

        job("-H head,localhost,127.0.0.1,login.cluster," + head.address(), "echo $(hostname) $JRUN_LOCAL_SIZE")
                .run()
                .succeeded()
                .printed(eachRank(5, _ -> "head 5"));
    }

    @Test
    void twoNamesForOneMachineAreOneNode() throws IOException {
        job("-H node1,node2," + node1.address(), "echo $(hostname) $JRUN_LOCAL_RANK $JRUN_LOCAL_SIZE")
                .run()
                .succeeded()
                .printed("node1 0 2", "node1 1 2", "node2 0 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"rsa", "ecdsa"})
    void otherKindsOfUserKey(String type) throws IOException {
        homeFile(AUTHORIZED_KEYS, newKey("key", type));
        Path key = Files.move(dir.resolve("key"), testbed.home().resolve(".ssh/id_" + type));
        testbed.onRepair(() -> Files.delete(key));

        reachesNode1("--launcher sshj -H node1");
    }

    @Test
    void aKeyThatOnlyTheSshAgentHolds() throws IOException {
        homeFile(AUTHORIZED_KEYS, newKey("key", "ed25519"));

        shell("eval $(ssh-agent -a $PWD/agent) >/dev/null; ssh-add -q key; jrun --launcher sshj -H node1 hostname;"
                        + " status=$?; ssh-agent -k >/dev/null; exit $status")
                .run()
                .succeeded()
                .printed("node1");
    }

    @Test
    void anRsaUserCertificate() throws IOException {
        homeFile(AUTHORIZED_KEYS, "cert-authority " + newKey("ca", "ed25519"));
        newKey("id_rsa", "rsa");
        shell("ssh-keygen -q -s ca -I test -n hpc id_rsa.pub && mv id_rsa* ~/.ssh")
                .run()
                .succeeded();
        testbed.onRepair(() -> shell("rm ~/.ssh/id_rsa*").run().succeeded());

        reachesNode1("-H node1");
    }

    @Test
    void anotherUserAndPort() throws IOException {
        head.write(testbed.home().resolveSibling("guest/" + AUTHORIZED_KEYS), read("../.ssh/id_ed25519.pub"));
        node2.startSshd("-p", 2222);
        homeFile(KNOWN_HOSTS, "node1,[node2]:2222 " + hostKey());
        file("hosts", "guest@node1\nnode2 port=2222\n");

        job("--launcher sshj -f hosts", "echo $(id -un) $(hostname)")
                .run()
                .succeeded()
                .printed("guest node1", "hpc node2");
    }

    @Test
    void anIpv6Address() throws IOException {
        head.alter("ip addr add fd00::1/64 dev eth0 nodad", "ip addr del fd00::1/64 dev eth0");
        node1.alter("ip addr add fd00::2/64 dev eth0 nodad", "ip addr del fd00::2/64 dev eth0");
        homeFile(KNOWN_HOSTS, "fd00::2 " + hostKey());
        file("hosts", "[fd00::2]:1\n");

        reachesNode1("--launcher sshj -f hosts");
    }

    @Test
    void hashedKnownHostsForManyHostsAtOnce() throws IOException {
        file("known", read("../" + KNOWN_HOSTS));
        user().line("ssh-keygen -q -H -f known").run().exited(0);
        homeFile(KNOWN_HOSTS, read("known"));

        jrun("--launcher sshj -f ../hosts hostname").run().succeeded().printed("node1", "node2", "node3", "node4");
    }

    @Test
    void theSystemsKnownHosts() throws IOException {
        homeFile(KNOWN_HOSTS, "");
        head.write("/etc/ssh/ssh_known_hosts", "node* " + hostKey());

        reachesNode1("--launcher sshj -H node1");
    }

    @Test
    void aHostCertificate() throws IOException {
        homeFile(KNOWN_HOSTS, "@cert-authority node* " + newKey("ca", "ed25519"));
        file("host.pub", hostKey());
        user().line("ssh-keygen -q -s ca -h -I test -n node1 host.pub").run().succeeded();
        node1.startSshd("-o", "HostCertificate=" + dir.resolve("host-cert.pub"));
        node2.startSshd("-o", "HostCertificate=" + dir.resolve("host-cert.pub"));

        reachesNode1("--launcher sshj -H node1");
        jrun("-H node2 true").run().exited(125).says("node2", "key|certificate");
    }

    @Test
    void aHostWithSeveralKeysOfWhichOneIsKnown() throws IOException {
        homeFile(KNOWN_HOSTS, "node1 " + newKey("host", "ecdsa"));
        node1.startSshd("-h", dir.resolve("host"));

        reachesNode1("--launcher sshj -H node1");
    }

    @Test
    void anAliasInSshConfig() throws IOException {
        // node2 is also a real host, where a launcher that ignores the file would end up.
        homeFile(".ssh/config", "Host compute node2\n  HostName node1\n");

        reachesNode1("-H compute");
        reachesNode1("-H node2");
    }

    @Test
    void aJumpHost() throws IOException {
        node1.firewall("ip saddr " + head.address() + " drop");
        homeFile(".ssh/config", "Host node1\n  ProxyJump node2\n");

        reachesNode1("-H node1");
    }

    @Test
    void acceptNew() throws IOException {
        homeFile(KNOWN_HOSTS, "");
        homeFile(".ssh/config", "StrictHostKeyChecking accept-new\nUserKnownHostsFile " + dir.resolve("known") + "\n");

        reachesNode1("-H node1");

        assertThat(read("known")).contains(hostKey());
    }

    @Test
    void hostBasedLogin() throws IOException {
        head.write("/etc/ssh/ssh_config", "EnableSSHKeysign yes\nHostbasedAuthentication yes\n");
        head.write("/etc/ssh/ssh_known_hosts", "head " + hostKey() + "\n");
        head.write("/etc/ssh/shosts.equiv", "head\n");
        node1.startSshd("-o", "HostbasedAuthentication=yes", "-o", "PubkeyAuthentication=no", "-o", "UseDNS=yes");

        reachesNode1("-H node1");
    }

    @Test
    void aKeyExchangeThatOnlyOpenSshHas() throws IOException {
        node1.startSshd("-o", "KexAlgorithms=sntrup761x25519-sha512@openssh.com");

        reachesNode1("-H node1");
    }

    @Test
    void aCommandAndOptionsChosenByHand() throws IOException {
        script("myssh", "echo \"$@\" >> " + dir + "/calls; exec ssh \"$@\"");
        node1.startSshd("-p", 2222);

        reachesNode1("--ssh-command ./myssh --ssh-option Port=2222 -H node1");

        assertThat(read("calls")).contains("node1");
    }

    @Test
    void sshdThatIsStillStarting() throws IOException {
        node1.stopSshd();
        node1.firewall("tcp dport 22 counter");
        Running job = jrun("-H node1 hostname").start();
        await(
                "a refused attempt",
                () -> !node1.root().line("nft list ruleset").run().out().contains("packets 0 "));

        node1.startSshd();

        job.finish().succeeded().printed("node1");
    }

    @Test
    void sshdThatResetsConnections() throws IOException {
        node1.startSshd("-o", "MaxStartups=1");
        Running waiting =
                shell("exec 3<>/dev/tcp/node1/22; head -1 <&3; read").start().awaitOut("SSH-");
        Running job = jrun("-H node1 hostname").start();
        await("a dropped attempt", () -> Files.readString(testbed.area().resolve("node1.log"))
                .contains("MaxStartups"));

        waiting.endInput().finish();

        job.finish().succeeded().printed("node1");
    }

    private void reachesNode1(String options) throws IOException {
        jrun(options, "hostname").run().succeeded().printed("node1");
    }
}
