package jrun.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import jrun.linux.Proc;
import jrun.model.hosts.Host;
import jrun.model.hosts.Slot;
import jrun.model.request.JobRequest;
import jrun.model.request.JobRequest.Program;
import jrun.protocol.Binding;
import jrun.protocol.StdoutKind;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigurationTest {
    private User user;

    @BeforeEach
    void logIn(@TempDir Path home) {
        user = new User(home);
    }

    private static final String USER_FILE = ".config/jrun/config.yaml";

    @Test
    void eachSourceBeatsTheOneBefore() {
        user.file("site.yaml", "timeout: 1");
        assertThat(user.job("./app").ending().timeout()).hasSeconds(1);
        user.file(USER_FILE, "timeout: 2");
        assertThat(user.job("./app").ending().timeout()).hasSeconds(2);
        user.environment.put("MPIEXEC_TIMEOUT", "3");
        assertThat(user.job("./app").ending().timeout()).hasSeconds(3);
        user.environment.put("JRUN_TIMEOUT", "4");
        assertThat(user.job("./app").ending().timeout()).hasSeconds(4);
        user.file("job.yaml", "timeout: 5");
        assertThat(user.job("--job job.yaml ./app").ending().timeout()).hasSeconds(5);
        assertThat(user.job("--timeout none --job job.yaml ./app").ending().timeout())
                .isNull();
    }

    @Test
    void readsOtherLaunchersVariables() {
        user.environment.putAll(
                Map.of("MV2_MPIRUN_TIMEOUT", "90", "MPIEXEC_PORT_RANGE", "5000:5100", "MPIEXEC_TIMEOUT", "-1"));

        Command.Run run = user.run("./app");

        assertThat(run.access().connectTimeout()).hasSeconds(90);
        assertThat(run.access().lastPort()).isEqualTo(5100);
        assertThat(run.job().ending().timeout()).isNull();
    }

    @Test
    void aFlagSetsAsideTheDefaultsThatItExcludes() {
        user.file(
                USER_FILE, "label: yes\nkeep: 5m\ncpus-per-rank: 2\nssh-option: [A=file]\nenvnone: true\nhostfile: no");

        Command.Run run = user.run("--fold --cold --bind-to none --ssh-option A=flag -envall -H x ./app");

        assertThat(run.job().streams())
                .isEqualTo(new JobRequest.Streams(0, JobRequest.Label.NONE, null, true, StdoutKind.AUTO));
        assertThat(run.keep()).isNull();
        assertThat(run.job().binding()).isEqualTo(Binding.NONE);
        assertThat(run.access().sshOptions()).containsExactly("A=flag", "A=file");
        assertThat(run.job().programs().getFirst().inherited()).containsExactly("*");
        assertThat(user.job("--no-label -H x ./app").streams().label()).isEqualTo(JobRequest.Label.NONE);
        assertThat(user.run("--no-keep -H x ./app").keep()).isNull();
    }

    @Test
    void askingForAllVariablesDiffersFromNotAsking() {
        for (String option : List.of("-envall", "-genvall", "-export", "-export-all")) {
            assertThat(user.job(option + " ./app").programs().getFirst().inherited())
                    .containsExactly("*");
        }
        assertThat(user.job("./app").programs().getFirst().inherited()).isNull();
        assertThat(user.job("-export -envlist A ./app").programs().getFirst().inherited())
                .containsExactly("A");
    }

    @Test
    void aColdJobLeavesThePoolsHostsAlone() {
        user.pool = List.of(Host.named("pooled"));

        assertThat(user.placement("./app")).isEqualTo("pooled");
        assertThat(user.placement("--cold ./app")).isEqualTo(Proc.hostName());
    }

    @Test
    void defaultsForOtherSubcommandsAreHarmless() {
        user.file(USER_FILE, "np: 4\njson: true\nidle: 5m");

        assertThat(((Command.Up) user.types("up a")).idle()).hasMinutes(5);
        assertThat(user.job("./app").ranks()).hasSize(4);
    }

    @Test
    void helpAndDownWorkWithABrokenFile() {
        user.file(USER_FILE, "[");

        assertThat(user.types("--help")).isInstanceOf(Command.Print.class);
        assertThat(user.types("down")).isInstanceOf(Command.Down.class);
    }

    @Test
    void anAllocationBeatsHostsFromAFileOfDefaults() {
        user.file("cluster", "usual");
        user.file(USER_FILE, "hostfile: ~/cluster");
        assertThat(user.placement("./app")).isEqualTo("usual");
        user.environment.put("SLURM_NODELIST", "given");
        assertThat(user.placement("./app")).isEqualTo("given");
    }

    @Test
    void onlyNearMissesAmongVariablesAreErrors() {
        for (String name :
                "RANK SIZE LOCAL_RANK JOB_ID JVM_OPTIONS RUNTIME_DIR TESTBED CALLER_X HOME VERSION".split(" ")) {
            user.environment.put("JRUN_" + name, "7");
        }
        assertThat(user.job("./app").ranks()).hasSize(1);

        user.environment.put("JRUN_TIMEOTU", "5");
        assertThat(user.refusal("./app")).contains("did you mean JRUN_TIMEOUT?");
    }

    @Test
    void aBadVariableIsNamed() {
        user.environment.put("JRUN_NP", "four");

        assertThat(user.refusal("./app")).startsWith("JRUN_NP takes a whole number");
    }

    @Test
    void aJobFileKeepsValuesAsTyped() {
        user.file("job.yaml", """
                \uFEFF---
                hosts:
                  - a:2
                  - {name: "g[1-2]", slots: 1, user: ann, port: 2222, env: {MASK: 010}}
                env: {ALL: no, VERSION: 1.10, EMPTY: }
                programs:
                  - command: ./a 'x y'
                    np: 1
                    env: {ALL: mine}
                  - command: [./b, 0x10, "", ":"]
                """.replace("\n", "\r\n"));

        JobRequest job = user.job("--job job.yaml VERSION=2");

        assertThat(User.placement(job)).isEqualTo("a a g1 g2");
        assertThat(job.ranks().getLast().slot())
                .isEqualTo(new Slot(new Host("g2", "ann", 2222), Map.of("MASK", "010")));
        assertThat(job.programs())
                .map(Program::command)
                .containsExactly(List.of("./a", "x y"), List.of("./b", "0x10", "", ":"));
        assertThat(job.programs())
                .map(Program::variables)
                .containsExactly(
                        Map.of("ALL", "mine", "VERSION", "2", "EMPTY", ""),
                        Map.of("ALL", "no", "VERSION", "2", "EMPTY", ""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "# nothing yet\n", "---\n", "env:\n  # A: 1\n"})
    void aFileThatSetsNothingIsFine(String text) {
        user.file(USER_FILE, text);

        assertThat(user.job("./app").ranks()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            np: 1~hots: a                     | 2 | unknown key 'hots'; did you mean hosts?
            np: 1~np: 2                       | 2 | given twice
            np: many                          | 1 | np takes a whole number
            np:2                              | 1 | a space after the colon
            np: [1]                           | 1 | takes one value
            show: true                        | 1 | only on the command line
            hosts:~- a~- b:x:y:z              | 3 | whole number
            hosts:~- a: 4                     | 2 | HOST:SLOTS with no space
            hosts:~- slots: 4                 | 2 | no name
            hosts: []                         | 1 | is empty
            env:~- A=1                        | 1 | 'key: value'
            env:~  A: &x 1~  B: *x            | 3 | aliases
            np: 1~---~np: 2                   | 3 | second YAML document
            np: 1~env: {A: 1                  | 2 | not valid YAML
            programs:~- np: 1                 | 2 | no command
            programs:~- comand: ./a           | 2 | did you mean command?
            programs:~- command: ./a~  fold: on | 3 | top level
            programs:~- command: ./a 'x       | 2 | never closed
            np: [[[[[[[[[[[[1]]]]]]]]]]]]     | 1 | nested
            """)
    void anErrorNamesItsLine(String text, int line, String message) {
        user.file("job.yaml", text.replace('~', '\n'));

        assertThat(user.refusal("--job job.yaml ./app"))
                .startsWith("job.yaml:" + line + ": ")
                .contains(message);
    }

    @Test
    void tabsAreNamed() {
        user.file(USER_FILE, "env:\n\tA: 1");

        assertThat(user.refusal("./app")).contains("config.yaml:2", "spaces, not tabs");
    }
}
