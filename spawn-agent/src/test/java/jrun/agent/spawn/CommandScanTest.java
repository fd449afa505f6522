package jrun.agent.spawn;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import jrun.linux.FileAccess;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandScanTest {
    @TempDir
    static Path directory;

    /** The scan reads only the names of a program's libraries, so a copy of true with libc renamed will do. */
    @BeforeAll
    static void makePrograms() throws IOException {
        String plain = Files.readString(Path.of("/bin/true"), ISO_8859_1);
        program("solver", plain.replace("libc.so.6", "libmpi.40"));
        program("mpich", plain.replace("libc.so.6", "libmpi.12"));
        program("passes", "#!/bin/sh\nexport A=1\n\"$@\"\n");
        program("beside", "#!/bin/sh\n# ./mpich\nexec \"$(dirname \"$0\")/solver\" -v\n");
        program("lists", "#!/bin/sh\nls -l ./solver\n");
        program("loops", "#!/bin/sh\n./loops; ./loops\n");
    }

    @ParameterizedTest
    @CsvSource({
        "./solver, true",
        "./mpich, false",
        "env A=1 nice -n 5 ./solver x, true",
        "./passes ./solver, true",
        "./beside, true",
        "sh ./beside, true",
        "sh -c S=./solver;$S, true",
        "sh -ec ${FROM_CALLER}/solver|cat, true",
        "ls ./solver, false",
        "env ls ./solver, false",
        "./lists, false",
        "./loops, false"
    })
    void findsOpenMpiWhereItIsRunAndNotWhereItIsNamed(String command, boolean found) {
        assertThat(scan(command.split(" ")).runsOpenMpi()).isEqualTo(found);
    }

    @Test
    void onlyAWrappedProgramCanHaveLostItsVariables() {
        assertThat(scan("env", "-i", "./mpich").wrappedMpiProgram()).isEqualTo("mpich");
        assertThat(scan("./mpich").wrappedMpiProgram()).isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "'import sys, os.path; print(1)', true",
        "from time import sleep, true",
        "import model, false",
        "from mpi4py import MPI, false"
    })
    void pythonIsPlainOnlyIfItsImportsAre(String code, boolean plain) {
        var python = new ResolvedProgram("/usr/bin/python3", List.of("python3", "-c", code), "/", Map.of());

        assertThat(new CommandScan(python).isPythonWithoutMpi()).isEqualTo(plain);
    }

    @Property(seed = "1")
    void noTextFindsWhatItDoesNotName(
            @ForAll @Chars({'$', '{', '}', '(', ' ', '=', 'a', '"', '\n', '#', '/', '-', 'c'}) String text) {
        assertThat(new CommandScan(new ResolvedProgram("/bin/sh", List.of("sh", "-c", text), "/", Map.of()))
                        .runsOpenMpi())
                .isFalse();
    }

    private static CommandScan scan(String... command) {
        Map<String, String> environment = Map.of("FROM_CALLER", directory.toString());
        String path = FileAccess.findProgram(command[0], environment, directory.toString());
        return new CommandScan(new ResolvedProgram(path, List.of(command), directory.toString(), environment));
    }

    private static void program(String name, String content) throws IOException {
        Files.writeString(directory.resolve(name), content, ISO_8859_1).toFile().setExecutable(true);
    }
}
