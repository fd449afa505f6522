package jrun.system.harness;

import java.io.File;
import java.util.Arrays;
import jrun.testbed.Mpi;
import org.junit.jupiter.api.Assumptions;

/** Leaves out, aloud, a test that this machine cannot run. With CI=true the test fails instead. */
public final class Prerequisites {
    private static final boolean CI = "true".equals(System.getenv("CI"));

    private Prerequisites() {}

    public static void require(boolean present, String test, String need) {
        if (!present && CI) {
            throw new AssertionError(test + " needs " + need + ", and CI may leave nothing out");
        }
        if (!present) {
            leaveOut(test, need);
        }
    }

    public static void require(Mpi library, String test) {
        if (!library.isInstalled() && library.isFromConda() && !isOnPath("micromamba")) {
            leaveOut(test, library + " from conda-forge, which ./test installs if micromamba is on PATH");
        }
        require(library.isInstalled(), test, library + ", which ./test installs");
    }

    public static boolean isOnPath(String program) {
        return Arrays.stream((System.getenv("PATH") + ":/usr/sbin").split(":"))
                .anyMatch(folder -> new File(folder, program).canExecute());
    }

    private static void leaveOut(String test, String need) {
        String notice = "Left out: " + test + " needs " + need;
        System.out.println(notice);
        Assumptions.abort(notice);
    }
}
