package jrun.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import jrun.testbed.LiveProcess;
import jrun.testbed.Mpi;
import jrun.testbed.Programs;
import jrun.testbed.Result;
import jrun.testbed.Running;
import jrun.testbed.Testbed;

/** What the benchmark measures. */
final class Cases {
    @FunctionalInterface
    interface Work {
        void run(Cases cases) throws IOException;
    }

    @FunctionalInterface
    private interface Step {
        void run() throws IOException;
    }

    record Case(String name, int nodes, String title, Work work) {}

    private static final double NO_TARGET = Double.NaN;
    private static final Race.Measure WALL = Race.Run::wall;
    private static final Race.Measure CPU = Race.Run::cpu;
    private static final long GIGABYTE = 1_000_000_000;
    private static final String LINE = "0123456789".repeat(8).substring(1);

    static final List<Case> USUAL = List.of(
            new Case("local", 1, "4 ranks of hostname on the launching host", Cases::local),
            new Case("cold-2", 2, "2 hosts x 4 hostname", cases -> cases.cold(2, WALL, NO_TARGET)),
            new Case("cold-16", 16, "16 hosts x 4 hostname", cases -> cases.cold(16, WALL, 2)),
            new Case("resident", 16, "16 hosts x 4 hostname", Cases::resident),
            new Case("prun", 16, "16 hosts x 1 hostname", Cases::prun),
            new Case("many-jobs", 4, "jobs of 4 hosts x 1 hostname, 8 at a time", Cases::manyJobs),
            new Case("mpich", 4, "MPI_Allreduce with Debian's MPICH, 4 hosts x 1", Cases::mpich),
            new Case("openmpi", 4, "MPI_Allreduce with Open MPI, 4 hosts x 1", Cases::openMpi),
            new Case("output", 4, "1 GB of 80-byte lines from 4 hosts to a file in memory", Cases::output),
            new Case("stdin", 1, "1 GB from a file in memory to wc -c on another host", Cases::stdin),
            new Case(
                    "pmi", 4, "put, barrier and a get from every rank, as rank 0 times them, 4 hosts x 64", Cases::pmi),
            new Case("idle", 1, "an agent and its coordinator after many jobs", Cases::idle),
            new Case("commands", 4, "jrun's other commands, with 4 hosts", Cases::commands),
            new Case(
                    "cpu-64",
                    64,
                    "CPU time of the launching host, 64 hosts x 4 hostname",
                    cases -> cases.cold(64, CPU, 0.5)),
            new Case(
                    "sweep",
                    64,
                    "1 to 64 hosts x 4 hostname, as a chart; the pool has run 30 jobs of each size",
                    Cases::sweep));

    /** Run only when named: they take minutes, and 200 agents need about 12 GB. */
    static final List<Case> LARGE = List.of(
            new Case("fanout", 64, "64 hosts x 4 hostname, direct and through relays", cases -> cases.fanout(64)),
            new Case("hosts-200", 200, "200 hosts x 4 hostname, direct and through relays", cases -> cases.fanout(200)),
            new Case("ranks-512", 1, "512 ranks of hostname on one host", Cases::manyRanks));

    private final Testbed testbed;
    private final Settings settings;

    Cases(Testbed testbed, Settings settings) {
        this.testbed = testbed;
        this.settings = settings;
    }

    private void local() throws IOException {
        var cold = new Contender("jrun, cold", "jrun --cold -H head -np 4 hostname");
        var resident = new Contender("jrun, resident", "jrun -H head -np 4 hostname");
        var hydra = new Contender("Hydra", Launchers.HYDRA.tool("mpiexec") + " -np 4 hostname");
        startPool("head");
        race(prints(Collections.nCopies(4, "head")), cold, resident, hydra)
                .print(WALL)
                .compare(cold, hydra, WALL, NO_TARGET)
                .compare(resident, hydra, WALL, NO_TARGET);
    }

    private void cold(int hosts, Race.Measure measure, double target) throws IOException {
        var job = new Launchers(hosts, 4, "hostname");
        new Race(testbed, rounds(hosts), prints(job.hostnames()), job.cold(), job.hydra())
                .print(measure)
                .compare(job.cold(), job.hydra(), measure, target);
    }

    private void fanout(int hosts) throws IOException {
        var job = new Launchers(hosts, 4, "hostname");
        Contender direct = job.cold("direct", 0);
        Contender relayed = job.cold("relayed", 16);
        Race race = new Race(testbed, rounds(hosts), prints(job.hostnames()), direct, relayed, job.hydra());
        for (var measure : List.of(Map.entry("Time", WALL), Map.entry("CPU time of the launching host", CPU))) {
            System.out.println(" " + measure.getKey());
            race.print(measure.getValue())
                    .compare(direct, job.hydra(), measure.getValue(), NO_TARGET)
                    .compare(relayed, job.hydra(), measure.getValue(), NO_TARGET);
        }
    }

    private void manyRanks() throws IOException {
        var job = new Launchers(1, 512, "hostname");
        startPool(job);
        race(prints(job.hostnames()), job.cold(), job.resident(), job.hydra())
                .print(WALL)
                .compare(job.cold(), job.hydra(), WALL, NO_TARGET)
                .compare(job.resident(), job.hydra(), WALL, NO_TARGET);
    }

    private void resident() throws IOException {
        var job = new Launchers(16, 4, "hostname");
        startPool(job);
        freshAndUsed(job.resident(), 200, () -> race(prints(job.hostnames()), job.resident(), job.hydra())
                .print(WALL)
                .compare(job.resident(), job.hydra(), WALL, 0.125));
    }

    /** A pool's JVMs speed up as they compile, so its first jobs and its later ones are timed apart. */
    private void freshAndUsed(Contender resident, int jobs, Step race) throws IOException {
        System.out.println(" A new pool");
        race.run();
        use(resident, jobs);
        System.out.println(" After " + jobs + " more jobs");
        race.run();
    }

    private void use(Contender resident, int jobs) throws IOException {
        shell("seq " + jobs + " | xargs -I {} " + resident.line() + " > /dev/null");
    }

    private void prun() throws IOException {
        if (!Mpi.OPEN_MPI_5.isInstalled()) {
            System.out.println("  Left out: prun comes with conda-forge's Open MPI 5, which needs micromamba");
            return;
        }
        var job = new Launchers(16, 1, "hostname");
        startPool(job);
        Running dvm = testbed.user()
                .with(Mpi.OPEN_MPI_5.tool("prte"))
                .line("--report-uri dvm.uri --host " + Testbed.nodeList(16))
                .start()
                .awaitOut("DVM ready");
        testbed.onRepair(() -> dvm.signal("KILL").finish());
        freshAndUsed(job.resident(), 200, () -> race(prints(job.hostnames()), job.resident(), job.prun())
                .print(WALL)
                .compare(job.resident(), job.prun(), WALL, 1));
    }

    private void manyJobs() throws IOException {
        int count = settings.jobsOr(200);
        var job = new Launchers(4, 1, "hostname");
        startPool(job);
        Contender ours = job.resident().wrap(eightAtATime(count), "");
        Contender hydra = job.hydra().wrap(eightAtATime(count), "");
        List<String> expected = Collections.nCopies(count, job.hostnames()).stream()
                .flatMap(List::stream)
                .toList();
        Race race = new Race(testbed, settings.slowRounds(), prints(expected), ours, hydra)
                .print(WALL)
                .compare(ours, hydra, WALL, 0.1);
        System.out.printf(
                "  %d jobs: %.1f a second, and Hydra %.1f%n",
                count, count / race.median(ours, WALL), count / race.median(hydra, WALL));
    }

    private void mpich() throws IOException {
        var job = new Launchers(4, 1, Mpi.MPICH_4.build(testbed, "allreduce").toString());
        startPool(job);
        race(Cases::checkAllreduce, job.resident(), job.cold(), job.hydra())
                .print(WALL)
                .compare(job.resident(), job.hydra(), WALL, 0.5)
                .compare(job.cold(), job.hydra(), WALL, NO_TARGET);
    }

    private void openMpi() throws IOException {
        for (Mpi library : List.of(Mpi.OPEN_MPI_4, Mpi.OPEN_MPI_5)) {
            System.out.println(" " + library + (library.isInstalled() ? "" : " is left out: it is not installed"));
            if (library.isInstalled()) {
                var job =
                        new Launchers(4, 1, library.build(testbed, "allreduce").toString());
                Contender mpirun = job.mpirun(library);
                startPool(job);
                race(Cases::checkAllreduce, job.resident(), job.cold(), mpirun)
                        .print(WALL)
                        .compare(job.resident(), mpirun, WALL, NO_TARGET)
                        .compare(job.cold(), mpirun, WALL, NO_TARGET);
            }
        }
    }

    private static void checkAllreduce(Contender contender, Result result) {
        result.printed(IntStream.range(0, 4)
                .mapToObj(rank -> "%d of 4 on node%d sum=6 node=%d".formatted(rank, rank + 1, rank))
                .toList());
    }

    private void output() throws IOException {
        shell("yes " + LINE + " | head -c " + GIGABYTE / 4 + " > lines");
        var job = new Launchers(4, 1, "cat lines > /tmp/output");
        startPool(job);
        Race.Check check = (contender, _) -> {
            // Hydra tears lines, so only its bytes are counted.
            String torn = contender.isJrun() ? "grep -cvxF " + LINE + " /tmp/output" : "echo 0";
            shell("wc -c < /tmp/output; " + torn + "; rm /tmp/output").printed("" + GIGABYTE, "0");
        };
        new Race(testbed, settings.slowRounds(), check, job.resident(), job.cold(), job.hydra())
                .print(WALL)
                .compare(job.resident(), job.hydra(), WALL, 1)
                .compare(job.cold(), job.hydra(), WALL, NO_TARGET);
    }

    private void stdin() throws IOException {
        shell("yes " + LINE + " | head -c " + GIGABYTE + " > /tmp/input");
        var job = new Launchers(1, 1, "wc -c < /tmp/input");
        var ssh = new Contender("ssh", "ssh node1 " + job.program());
        startPool(job);
        new Race(
                        testbed,
                        settings.slowRounds(),
                        prints(List.of("" + GIGABYTE)),
                        job.resident(),
                        job.cold(),
                        ssh,
                        job.hydra())
                .print(WALL)
                .compare(job.resident(), ssh, WALL, 2)
                .compare(job.resident(), job.hydra(), WALL, NO_TARGET);
    }

    private void pmi() throws IOException {
        var job = new Launchers(4, 64, Programs.build(testbed, "exchange").toString());
        Race.Measure exchange = run -> Double.parseDouble(run.result().out());
        startPool(job);
        Race.Check check = (_, result) -> result.check(result.out().matches("[\\d.]+\n"), "should have printed a time");
        freshAndUsed(job.resident(), 10, () -> race(check, job.resident(), job.hydra())
                .print(exchange)
                .compare(job.resident(), job.hydra(), exchange, 1));
    }

    private void idle() throws IOException {
        var job = new Launchers(1, 1, "hostname");
        startPool(job);
        Map<String, LiveProcess> daemons = new LinkedHashMap<>();
        daemons.put("agent", testbed.node(1).agent());
        daemons.put("coordinator", testbed.head().agent());
        int batch = Math.ceilDiv(settings.jobsOr(5000), 5);
        for (int done = batch; done <= 5 * batch; done += batch) {
            shell(eightAtATime(batch) + job.resident().line()).printed(Collections.nCopies(batch, "node1"));
            for (var daemon : daemons.entrySet()) {
                LiveProcess process = daemon.getValue();
                System.out.printf(
                        "  %-12s after %5d jobs: %5.1f MB, %d threads, %d descriptors%n",
                        daemon.getKey(), done, process.residentMegabytes(), process.threads(), process.descriptors());
            }
        }
        LiveProcess agent = testbed.node(1).agent();
        double before = agent.cpuSeconds();
        shell("sleep 10");
        System.out.printf(
                "  agent idle for 10 s: %.2f s of CPU; target under 80 MB: %s%n",
                agent.cpuSeconds() - before, agent.residentMegabytes() < 80 ? "met" : "MISSED");
    }

    private void commands() throws IOException {
        String hosts = " -H " + Testbed.nodeList(4);
        Map<String, String> expected =
                Map.of("jrun --help", "-hostfile", "jrun -show", "node4", "jrun status", "node", "jrun doctor", "node");
        Race.Check check = (contender, result) -> result.check(
                result.out().contains(expected.getOrDefault(contender.name(), "")), "printed the wrong thing");
        race(
                        check,
                        new Contender("jrun --help", "jrun --help"),
                        new Contender("jrun -show", "jrun -show" + hosts + " hostname"),
                        new Contender("jrun doctor", "jrun doctor" + hosts),
                        new Contender("jrun up", "jrun up" + hosts),
                        new Contender("jrun status", "jrun status"),
                        new Contender("jrun down", "jrun down"))
                .print(WALL);
    }

    private void sweep() throws IOException {
        var chart = new Chart();
        for (int hosts = 1; hosts <= 64; hosts *= 2) {
            var job = new Launchers(hosts, 4, "hostname");
            Contender[] contenders = {job.hydra(), job.cold(), job.resident()};
            startPool(job);
            use(job.resident(), 30);
            System.out.println(" " + hosts + " x 4");
            Race race = new Race(testbed, rounds(hosts), prints(job.hostnames()), contenders).print(WALL);
            for (Contender contender : contenders) {
                chart.add(contender.name(), hosts, race.median(contender, WALL));
            }
        }
        Files.writeString(settings.chart(), chart.toSvg());
        System.out.println("  Drew " + settings.chart());
    }

    private int rounds(int hosts) {
        return hosts > 16 ? settings.slowRounds() : settings.rounds();
    }

    private Race race(Race.Check check, Contender... contenders) throws IOException {
        return new Race(testbed, settings.rounds(), check, contenders);
    }

    private static Race.Check prints(List<String> lines) {
        return (_, result) -> result.printed(lines);
    }

    private static String eightAtATime(int jobs) {
        return "seq " + jobs + " | xargs -P 8 -I {} ";
    }

    private void startPool(Launchers job) throws IOException {
        startPool(Testbed.nodeList(job.hosts()));
    }

    private void startPool(String hosts) throws IOException {
        shell("jrun up" + Launchers.PATIENT + " -H " + hosts);
        testbed.onRepair(() -> shell("jrun down"));
    }

    private Result shell(String script) throws IOException {
        return testbed.user().bash(script).limit(600).run().exited(0);
    }
}
