package jrun.soak;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import jrun.testbed.Await;
import jrun.testbed.Command;
import jrun.testbed.Leftovers;
import jrun.testbed.Mpi;
import jrun.testbed.Result;
import jrun.testbed.Running;
import jrun.testbed.Testbed;

/** Launches jobs one after another while every processor is busy, and checks each one's output and leftovers. */
public final class Soak {
    private static final String HOSTS = "-H head,node1,node2 -ppn 2";
    private static final int RANKS = 6;
    private static final int LINES = 2000;

    private final Testbed testbed;
    private final Random random = new Random(1);

    private Soak(Testbed testbed) {
        this.testbed = testbed;
    }

    public static void main(String[] arguments) throws IOException {
        var words = new ArrayList<>(List.of(arguments));
        boolean resident = words.remove("--resident");
        String count = words.isEmpty() ? "500" : String.join(" ", words);
        if (!count.matches("[1-9]\\d{0,6}")) {
            System.err.println("usage: ./soak [--resident] [COUNT]");
            System.exit(2);
        }
        int failures;
        try (var testbed = new Testbed(2)) {
            failures = new Soak(testbed).run(Integer.parseInt(count), resident);
        }
        System.exit(failures == 0 ? 0 : 1);
    }

    private int run(int count, boolean resident) throws IOException {
        // As root, so that they are not taken for leftovers. They end with the testbed.
        for (int i = 0; i < Runtime.getRuntime().availableProcessors(); i++) {
            testbed.head().root().bash("while :; do :; done").start();
        }
        int failures = 0;
        for (int launch = 1; launch <= count; launch++) {
            try {
                if (resident && testbed.processes().isEmpty()) {
                    jrun("up -H head,node1,node2").run().exited(0);
                }
                launch(launch);
                if (resident && launch == count) {
                    jrun("down").run().exited(0);
                }
                checkLeftovers(resident && launch < count);
            } catch (AssertionError wrong) {
                System.out.println("Launch " + launch + " FAILED: " + wrong.getMessage());
                Leftovers.remove(testbed);
                failures++;
            }
            if (launch % 50 == 0 && launch < count) {
                System.out.println(launch + " launches so far");
            }
        }
        System.out.println((count - failures) + " passed, " + failures + " failed");
        return failures;
    }

    private void launch(int number) throws IOException {
        switch (number % 10) {
            case 0 -> allreduce();
            case 3 -> failingRank();
            case 6 -> interrupted();
            default -> streams();
        }
    }

    private void streams() throws IOException {
        var expected = new ArrayList<>(List.of("input"));
        IntStream.range(0, RANKS * LINES).forEach(line -> expected.add(line / LINES + " " + (line % LINES + 1)));
        jrun(HOSTS)
                .bash("cat; seq -f \"$JRUN_RANK %.0f\" " + LINES)
                .run("input\n")
                .succeeded()
                .printed(expected);
    }

    private void allreduce() throws IOException {
        Result result =
                jrun(HOSTS).with(Mpi.MPICH_4.build(testbed, "allreduce")).run().exited(0);
        result.check(
                result.lines().stream()
                                .filter(line -> line.contains(" sum=15 "))
                                .count()
                        == RANKS,
                "should have summed the ranks");
    }

    private void failingRank() throws IOException {
        int rank = random.nextInt(RANKS);
        jrun(HOSTS)
                .bash("[ $JRUN_RANK = " + rank + " ] && echo last words && exit 3; sleep 600")
                .run()
                .exited(3)
                .says("rank " + rank)
                .printed("last words");
    }

    private void interrupted() throws IOException {
        Running job = testbed.user()
                .bash("echo launching; exec jrun " + HOSTS + " sleep 600")
                .start()
                .awaitOut("launching");
        Await.within(random.nextDouble(2), () -> !job.isAlive());
        job.signal("INT").finish().exited(130);
    }

    private void checkLeftovers(boolean poolStays) throws IOException {
        List<?> left;
        if (poolStays) {
            Await.within(Leftovers.SECONDS, () -> testbed.ranks().isEmpty());
            left = testbed.ranks();
        } else {
            left = Leftovers.sweep(testbed);
        }
        if (!left.isEmpty()) {
            throw new AssertionError("left behind " + left);
        }
    }

    private Command jrun(String line) {
        return testbed.user().with("jrun").line(line);
    }
}
