package jrun.system.comparison;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.system.harness.Prerequisites;
import jrun.testbed.Leftovers;
import jrun.testbed.Testbed;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs the jobs of comparison/jobs.txt under jrun and under each library's own launcher. It brings up a pool of its
 * own, so that one run of a peer serves for both of jrun's modes. {@code -Djobs=TEXT} picks jobs by part of their name.
 */
@ColdOnly
class ComparisonIT extends ClusterTest {
    /** The peers now and then lose a daemon or a last line. jrun gets no second try. */
    private static final int PEER_TRIES = 3;

    private static final int JOBS_AT_ONCE = 3;

    private record Case(Job job, Peer peer, Optional<Difference> difference) {
        /** Without an MPI program, jrun has the same to do for every peer, and does it once. */
        String workForJrun() {
            return job.name() + (job.programs().isEmpty() ? "" : " " + peer);
        }
    }

    private Runner runner;

    @TestFactory
    List<DynamicTest> jrunDiffersOnlyAsListed() throws Exception {
        runner = new Runner(testbed, this::user);
        List<Case> cases = cases();
        List<Case> runnable =
                cases.stream().filter(each -> each.peer.library.isInstalled()).toList();

        Map<String, Outcome> cold = underJrun(runnable);
        assertThat(Leftovers.sweep(testbed)).as("left behind by cold jobs").isEmpty();
        Map<String, Outcome> pooled = onPool(runnable);
        assertThat(Leftovers.sweep(testbed)).as("left behind by the pool").isEmpty();
        Map<Case, Outcome> theirs = underPeers(runnable, cold);

        var tests = new ArrayList<DynamicTest>();
        for (Case each : cases) {
            String name = each.job.name() + " (" + each.peer.title + ")";
            tests.add(dynamicTest(name, () -> {
                Prerequisites.require(each.peer.library, name);
                compare(each, name + ", cold", cold.get(each.workForJrun()), theirs.get(each));
                compare(each, name + ", on a pool", pooled.get(each.workForJrun()), theirs.get(each));
            }));
        }
        return tests;
    }

    private static List<Case> cases() throws IOException {
        List<Difference> differences = Difference.all();
        var cases = new ArrayList<Case>();
        for (Job job : Job.all()) {
            if (job.name().contains(System.getProperty("jobs", ""))) {
                for (Peer peer : job.peers()) {
                    cases.add(new Case(
                            job,
                            peer,
                            differences.stream()
                                    .filter(it -> it.covers(job, peer))
                                    .findAny()));
                }
            }
        }
        assertThat(cases).as("jobs to run").isNotEmpty();
        return cases;
    }

    private Map<String, Outcome> underJrun(List<Case> cases) throws Exception {
        var runs = new LinkedHashMap<String, Future<Outcome>>();
        try (var threads = Executors.newFixedThreadPool(JOBS_AT_ONCE)) {
            for (Case each : cases) {
                runs.computeIfAbsent(
                        each.workForJrun(), _ -> threads.submit(() -> runner.underJrun(each.job, each.peer)));
            }
        }
        var outcomes = new HashMap<String, Outcome>();
        for (var run : runs.entrySet()) {
            outcomes.put(run.getKey(), run.getValue().get());
        }
        return outcomes;
    }

    /** The pool's first host is this one, so that a job that names no host runs where it does cold. */
    private Map<String, Outcome> onPool(List<Case> cases) throws Exception {
        jrun("up -H head," + Testbed.nodeList(4)).run().exited(0);
        try {
            return underJrun(cases);
        } finally {
            jrun("down").run().exited(0);
        }
    }

    /** The peers run side by side, as they mostly wait. Two runs of one would share its temporary folders. */
    private Map<Case, Outcome> underPeers(List<Case> cases, Map<String, Outcome> ours) throws Exception {
        var outcomes = new ConcurrentHashMap<Case, Outcome>();
        var lanes = new ArrayList<Callable<Void>>();
        for (Peer peer : Peer.values()) {
            lanes.add(() -> {
                for (Case each : cases) {
                    if (each.peer == peer) {
                        outcomes.put(each, runner.underPeer(each.job, peer));
                    }
                }
                return null;
            });
        }
        try (var threads = Executors.newCachedThreadPool()) {
            for (Future<Void> lane : threads.invokeAll(lanes)) {
                lane.get();
            }
            for (Case each : cases) {
                String expected = expectedOfPeer(each, ours.get(each.workForJrun()));
                for (int i = 1; i < PEER_TRIES && !outcomes.get(each).summary().equals(expected); i++) {
                    Leftovers.remove(testbed);
                    outcomes.put(each, runner.underPeer(each.job, each.peer));
                }
            }
        } finally {
            Leftovers.remove(testbed);
        }
        return outcomes;
    }

    private static String expectedOfPeer(Case each, Outcome ours) {
        return each.difference.map(Difference::theirs).orElse(ours.summary());
    }

    private static void compare(Case each, String name, Outcome ours, Outcome theirs) {
        String story = "%s%n  %s%n  theirs: %s%n  jrun: %s%n-- their stderr --%n%s-- jrun's stderr --%n%s"
                .formatted(
                        name,
                        each.job.line(),
                        theirs.summary(),
                        ours.summary(),
                        theirs.result().err(),
                        ours.result().err());
        assertThat(ours.lines().size() + theirs.lines().size())
                .as("Neither printed anything, so the job shows nothing: %s", story)
                .isPositive();
        if (each.difference.isEmpty()) {
            assertThat(ours.summary())
                    .as("A difference that differences.txt does not list: %s", story)
                    .isEqualTo(theirs.summary());
        } else {
            Difference listed = each.difference.get();
            assertThat(List.of(theirs.summary(), ours.summary()))
                    .as("Not the difference that differences.txt lists: %s", story)
                    .containsExactly(listed.theirs(), listed.ours());
        }
    }
}
