package jrun.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import jrun.linux.Proc;
import jrun.model.request.JobRequest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostOrProgramTest {
    private User user;

    @BeforeEach
    void logIn(@TempDir Path home) {
        user = new User(home);
        user.file(".ssh/config", "Host head gate\n  User ann\n");
        user.file("input.dat", "");
        user.file("script.py", "");
        user.program("build/solver");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -np 2 node2 node3 MV2_USE_CUDA=0 ./cpi | node2 node3             | ./cpi
            -np 2 red green hostname               | red green               | hostname
            -np 4 node2 node3 a.out x              | node2 node3 node2 node3 | a.out x
            -np 2 node2 node3 only-there x         | node2 node3             | only-there x
            -np 2 node2 node3 node4 ./app          | node2 node3             | ./app
            node2 node3 -np 3 ./app                | node2 node3 node2       | ./app
            ann@red:2 n[1-2] jrun-hello            | red red n1 n2           | jrun-hello
            gate only-there                        | gate                    | only-there
            -np 1 gate head input.dat              | gate                    | head input.dat
            -np 2 ./app -m 256                     | here here               | ./app -m 256
            -np 2 a.out red green ./x              | here here               | a.out red green ./x
            -np 2 nice time ./app                  | here here               | nice time ./app
            -np 1 valgrind ./app                   | here                    | valgrind ./app
            -np 2 env A=1 ./app                    | here here               | env A=1 ./app
            -np 1 head ./input.dat                 | here                    | head ./input.dat
            -np 1 missing ./input.dat              | here                    | missing ./input.dat
            -np 2 missing -m 256                   | here here               | missing -m 256
            -np 1 missing size=3                   | here                    | missing size=3
            -np 1 script.py ./out                  | here                    | script.py ./out
            -np 1 -wdir build solver fast          | here                    | solver fast
            -np 1 -- head gate ./app               | here                    | head gate ./app
            -H red only-there in ./out             | red                     | only-there in ./out
            -H red head gate ./app                 | red                     | head gate ./app
            """)
    void tellsHostsFromThePrograms(String line, String hosts, String command) {
        JobRequest job = user.job(line);

        assertThat(User.placement(job)).isEqualTo(hosts.replace("here", Proc.hostName()));
        assertThat(job.programs().getFirst().command()).containsExactly(command.split(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -np 2 head gate ./app     | -hosts head,gate ./app     | -- head gate ./app
            -np 2 gate head ./app     | -hosts gate,head ./app     | -hosts gate head ./app
            -np 2 red green solve     | -hosts red,green solve     | -- red green solve
            -np 1 gate solve ./result | -hosts gate,solve ./result | -hosts gate solve ./result
            """)
    void showsBothSpellingsOfALineThatReadsBothWays(String line, String one, String other) {
        assertThat(user.refusal(line)).endsWith("\n  jrun [options] " + one + "\n  jrun [options] " + other);
        assertThat(user.job(one).programs()).isNotEqualTo(user.job(other).programs());
    }

    @Test
    void aProgramNamedLikeTheNextHostReadsBothWays() {
        user.program("node2");

        assertThat(user.refusal("-np 2 node2 node3 ./cpi")).contains("-hosts node2,node3 ./cpi");
    }

    @Test
    void aMissingWrapperIsNamedAsTheSourceOfItsHost() {
        assertThat(user.job("-np 4 strace ./app").hostSource()).contains("strace is not a program");
        assertThat(user.job("node1 node2 ./app").hostSource()).isEqualTo("the command line");
    }

    @Test
    void hostsGivenTwiceAreRefused() {
        assertThat(user.refusal("-H red gate ./app")).contains("both with an option and as 'gate'");
    }
}
