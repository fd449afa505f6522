package jrun.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jrun.linux.Proc;
import jrun.model.hosts.Host;
import jrun.model.request.BootstrapOptions;
import jrun.model.request.JobRequest;
import jrun.model.request.JobRequest.Program;
import jrun.model.request.JobRequest.Rank;
import jrun.protocol.Binding;
import jrun.protocol.PmiChoice;
import jrun.protocol.StdoutKind;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineTest {
    private User user;

    @BeforeEach
    void logIn(@TempDir Path home) {
        user = new User(home);
        user.file("hosts", "a:2\nb:2\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -f hosts                            | a a b b
            --hostfile=hosts --np=5             | a a b b a
            -machinefile hosts -ppn 1 -n 3      | a b a
            -f hosts -N 3                       | a a a b b b
            -H a:3,b --map-by node              | a b a a
            -H a,b --map-by node:OVERSUBSCRIBE -n 3 | a b a
            -H a:3,b --map-by core              | a a a b
            -host a,b,a -ppn 2                  | a a b b
            -host a -host b:2                   | a b b
            -f hosts -host b                    | b b
            -f hosts -host b:1,a:3              | b a a a
            -H 'a max_slots=1,b' -n 4           | a b b b
            -f hosts -n 1 ./x :                 | a a b b
            -n 1 -host c ./x : -n 2 -host d,e   | c d e
            -host c,d -n 1 ./x : -host c,d -n 1 | c d
            -f hosts -host b -n 1 ./x : -host a | b a a
            """)
    void placesRanks(String options, String hosts) {
        assertThat(user.placement(options + " ./app")).isEqualTo(hosts);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            -np 2                                | no program
            -np                                  | -np needs a whole number
            -np -f hosts ./app                   | -np needs a whole number
            -np 0 ./app                          | -np takes a whole number from 1
            -np ./app                            | not './app'
            -np 99999999999999999999 ./app       | limit of 1048576
            -n 1048576 ./a : -n 1 ./b            | limit of 1048576 ranks
            -f hosts -ppn 1048576 ./app          | limit of 1048576 slots
            -np 2 -n 4 ./app                     | given twice
            –np 2 ./app                          | typographic dash; type it as -np
            -env A ./app                         | after -env, whose value is 'A=./app'
            -x ./app input                       | -x takes NAME
            run -np 2 ./app                      | leave it out
            --bind-to core:2 ./app               | use --cpus-per-rank 2
            --timeout 10:00 ./app                | --timeout takes a time
            -np4 ./app                           | did you mean -np 4?
            -hostfiel hosts ./app                | did you mean -hostfile?
            --output_dir out ./app               | did you mean --output-dir?
            --oversub ./app                      | did you mean --oversubscribe?
            --frobnicate ./app                   | see jrun --help
            -legacy ./app                        | -legacy is not supported
            -soft 1:4 ./app                      | -soft is not supported
            --bynode ./app                       | use --map-by node
            --map-by ppr:4:node ./app            | use -ppn 4
            --launcher pdsh ./app                | not supported
            --mca plm_rsh_agent rsh ./app        | --ssh-command
            -env A                               | needs a value after 'A'
            --timeout 1h30 ./app                 | --timeout takes a time
            --connect-timeout 0 ./app            | above zero
            --port 9-8 ./app                     | --port takes a port
            -n 2 --stdin 2 ./app                 | last rank is 1
            -n 2 --debug-rank 1 --stdin 0 ./app  | cannot be used together
            --fold --output-dir out ./app        | cannot be used together
            -l --tag-output ./app                | cannot be used together
            --cold --keep ./app                  | cannot be used together
            -envnone -envlist A ./app            | cannot be used together
            --bind-to numa --cpus-per-rank 2 ./a | cannot be used together
            --launcher sshj --ssh-option A=b ./a | cannot be used together
            --pmi pmix --pmi-port ./app          | cannot be used together
            --idle 5m ./app                      | add --keep
            --json ./app                         | is for 'jrun status' and 'jrun doctor'
            up -np 2                             | is for running a job, not for 'jrun up'
            down now                             | unexpected 'now'
            status 1 2                           | unexpected '2'
            -f hosts doctor                      | comes before its options
            stauts                               | did you mean 'jrun status'?
            -f nothing ./app                     | cannot read hostfile nothing: no such file
            -f bin ./app                         | directory
            -f /dev/zero ./app                   | limit of 32 MB
            -host hosts ./app                    | use -hostfile hosts
            -f hosts -host c ./app               | 'c' is not in hostfile hosts
            -H a:0 ./app                         | no host with a slot
            -H 'a max_slots=2' -n 3 ./app        | room for only 2 ranks
            -H 'a max_slots=2' -ppn 3 ./app      | more than max_slots=2
            -f hosts -n 5 --nooversubscribe ./a  | 5 ranks do not fit
            -f hosts ./a : ./b                   | no slot is left for ./b
            ./a :                                | a program is missing
            -n 1 '' x                            | name is empty
            """)
    void refuses(String line, String message) {
        assertThat(user.refusal(line)).contains(message);
    }

    @Test
    void aPlainJobHasTheDocumentedDefaults() {
        Command.Run run = user.run("./app");

        assertThat(User.placement(run.job())).isEqualTo(Proc.hostName());
        assertThat(run.job().programs())
                .containsExactly(new Program(List.of("./app"), user.home.toString(), null, Map.of()));
        assertThat(run.job().binding()).isEqualTo(Binding.NONE);
        assertThat(run.job().pmi()).isEqualTo(PmiChoice.AUTO);
        assertThat(run.job().streams())
                .isEqualTo(new JobRequest.Streams(0, JobRequest.Label.NONE, null, false, StdoutKind.AUTO));
        assertThat(run.job().ending())
                .isEqualTo(new JobRequest.Ending(null, null, Duration.ofSeconds(3), false, false));
        assertThat(run.access().connectTimeout()).hasSeconds(15);
        assertThat(run.access().lostTimeout()).hasSeconds(30);
        assertThat(run.keep()).isNull();
    }

    @Test
    void optionsReachTheRequest() {
        Command.Run run = user.run("-n 4 -show -export --cpus-per-rank 2 --gpus-per-rank 1 --pmi pmi2 --pmi-port"
                + " -usize 9 --stdin all --tag-output --output-dir out --timeout 1h30m --init-timeout 1.5 --grace 0"
                + " --keep-going --leave-children --timing --trace /t.json -debug -xterm --keep=10m"
                + " --ssh-command \"ssh -F 'my config'\" --ssh-option A=b -sg staff --iface ib0 --port 5000-5010"
                + " --connect-timeout 500ms --lost-timeout 2m -v ./app");
        JobRequest job = run.job();

        assertThat(run.show()).isTrue();
        assertThat(run.keep()).hasMinutes(10);
        assertThat(job.nodeEnvironmentWins()).isTrue();
        assertThat(job.universeSize()).isEqualTo(9);
        assertThat(job.binding()).isEqualTo(new Binding(Binding.Unit.CORE, 2, 1));
        assertThat(job.pmi()).isEqualTo(new PmiChoice(PmiChoice.Protocol.PMI2, true, null));
        assertThat(job.streams())
                .isEqualTo(new JobRequest.Streams(
                        JobRequest.Streams.ALL, JobRequest.Label.TAG, user.home + "/out", false, StdoutKind.AUTO));
        assertThat(job.ending())
                .isEqualTo(new JobRequest.Ending(
                        Duration.ofMillis(1500), Duration.ofMinutes(90), Duration.ZERO, true, true));
        assertThat(job.debugging()).isEqualTo(new JobRequest.Debugging(true, "/t.json", true, -1, true));
        assertThat(run.access())
                .isEqualTo(new BootstrapOptions(
                        BootstrapOptions.Launcher.SSH,
                        List.of("ssh", "-F", "my config"),
                        List.of("A=b"),
                        "staff",
                        "ib0",
                        5000,
                        5010,
                        Duration.ofMillis(500),
                        Duration.ofMinutes(2),
                        BootstrapOptions.FANOUT,
                        true));
    }

    @ParameterizedTest
    @CsvSource({"--keep, 60", "--keep 5m, 5", "--keep=1:30:00, 90", "--keep --idle 7m, 7"})
    void keepTakesItsTimeFromItselfOrIdle(String options, int minutes) {
        assertThat(user.run(options + " ./app").keep()).hasMinutes(minutes);
    }

    @ParameterizedTest
    @CsvSource({"-np 1, 256", "-fastssh, 8", "--fanout 0, 0", "--fanout 5, 5"})
    void theFanoutHasADefaultAndAShorthand(String options, int fanout) {
        assertThat(user.run(options + " ./app").access().fanout()).isEqualTo(fanout);
    }

    @Test
    void namingAFileToPreloadTurnsPreloadingOn() {
        assertThat(user.job("./app").preload()).isNull();
        assertThat(user.job("--preload-binary ./app").preload()).isEmpty();
        assertThat(user.job("--preload-file a,b --preload-files c,d ./app").preload())
                .containsExactly("a,b", "c", "d");
    }

    @Test
    void anInteractiveDebuggerGetsTheInput() {
        assertThat(user.job("-n 4 --debug-rank 2 ./app").streams().stdin()).isEqualTo(2);
    }

    @Test
    void variablesAndDirectoriesHaveTheScopeThatTheirLauncherGivesThem() {
        user.environment.putAll(Map.of("UCX_TLS", "tcp", "UCX_LOG", "warn"));

        JobRequest job = user.job("-genv G 1 -x 'UCX_*' -env E -1 L=a=b -wdir sub -envnone -n 1 ./a"
                + " : -x G=2 --mca btl self,tcp -envlist A,B -n 2 ./b -n 7");

        assertThat(job.programs())
                .containsExactly(
                        new Program(
                                List.of("./a"),
                                user.home + "/sub",
                                List.of(),
                                Map.of("G", "1", "UCX_TLS", "tcp", "UCX_LOG", "warn", "E", "-1", "L", "a=b")),
                        new Program(
                                List.of("./b", "-n", "7"),
                                user.home.toString(),
                                List.of("A", "B"),
                                Map.of("G", "2", "UCX_TLS", "tcp", "UCX_LOG", "warn", "OMPI_MCA_btl", "self,tcp")));
        assertThat(job.ranks()).map(Rank::program).containsExactly(0, 1, 1);
    }

    @Test
    void readsProgramFilesOfBothKinds() {
        user.file("rsh", "# two programs\r\n-n 1 : ./a host:1\r\n\r\n-n 2: ./b 'x y' # note");
        user.file("hydra", "# a comment \\\n-n 1 ./a host:1 :\n-n 2 \\\n  ./b \"x y\"\n");

        for (String option : List.of("-config rsh", "-configfile hydra", "-np 3 --app hydra")) {
            JobRequest job = user.job(option + " -f hosts A=1");
            assertThat(job.programs())
                    .map(Program::command)
                    .containsExactly(List.of("./a", "host:1"), List.of("./b", "x y"));
            assertThat(job.programs()).map(Program::variables).containsOnly(Map.of("A", "1"));
            assertThat(job.ranks()).map(Rank::program).containsExactly(0, 1, 1);
            assertThat(User.placement(job)).isEqualTo("a a b");
        }
        assertThat(user.refusal("-configfile rsh")).startsWith("rsh:2: ").contains("use -config");
        assertThat(user.refusal("-config hydra")).startsWith("hydra:2: ").contains("use -configfile");
        assertThat(user.refusal("-np 4 -config rsh")).contains("add up to 3 ranks");
        assertThat(user.refusal("-config rsh ./c")).contains("both in rsh and as './c'");
    }

    @Test
    void readsSubcommands() {
        var up = (Command.Up) user.types("up a:2 b --idle 10m");
        assertThat(up.hosts()).map(Host::name).containsExactly("a", "b");
        assertThat(up.slots()).map(Host::name).containsExactly("a", "a", "b");
        assertThat(up.idle()).hasMinutes(10);

        var doctor = (Command.Doctor) user.types("doctor a b ./app --quiet");
        assertThat(doctor.hosts()).map(Host::name).containsExactly("a", "b");
        assertThat(doctor.program()).isEqualTo("./app");
        assertThat(doctor.quiet()).isTrue();
        assertThat(((Command.Doctor) user.types("doctor a b")).program()).isNull();
        assertThat(((Command.Doctor) user.types("doctor -f hosts solver")).program())
                .isEqualTo("solver");

        assertThat(user.types("down")).isEqualTo(new Command.Down());
        assertThat(user.types("status --kvs 3f --json")).isEqualTo(new Command.Status("3f", false, true, false, true));
    }

    @ParameterizedTest
    @ValueSource(strings = {"--version", "-V", "-v"})
    void printsTheVersion(String line) {
        assertThat(user.types(line)).isEqualTo(new Command.Print(Version.TEXT));
    }

    @Test
    void hostsComeFromOptionsThenTheSchedulerThenThePool() {
        user.pool = List.of(Host.named("p"), Host.named("p"));
        assertThat(user.placement("./app")).isEqualTo("p p");
        user.environment.put("SLURM_JOB_NODELIST", "s[1-2]");
        assertThat(user.placement("./app")).isEqualTo("s1 s2");
        assertThat(user.placement("-H x ./app")).isEqualTo("x");
    }

    @Test
    void placesTheLargestPromisedJobFromANodeFile() {
        user.file(
                "nodes",
                IntStream.range(0, 4096 * 64).mapToObj(i -> "n" + i / 64).collect(Collectors.joining("\n")));

        JobRequest job = user.job("-f nodes --map-by node ./app");

        assertThat(job.ranks()).hasSize(4096 * 64);
        assertThat(job.ranks().get(4097).slot().host().name()).isEqualTo("n1");
        assertThat(Show.describe(job, "", Map.of())).startsWith("Hosts: n[0-4095] (262144 slots");
    }

    @Test
    void showsTheGpusOfEachRank() {
        String text = Show.describe(
                user.job("-H a:2 --gpus-per-rank 1 ./app"), "agent", Map.of("CUDA_VISIBLE_DEVICES", "4,6"));

        assertThat(text)
                .contains("depends on each node's hardware", "rank 1  CUDA_VISIBLE_DEVICES=6", "command: agent");
    }
}
