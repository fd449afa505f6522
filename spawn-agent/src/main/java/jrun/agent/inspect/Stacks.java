package jrun.agent.inspect;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import jrun.linux.Pidfd;
import jrun.linux.Proc;
import jrun.linux.ProcessStat;
import jrun.linux.Signals;
import jrun.protocol.RankActivity;
import jrun.protocol.RankStack;

/** Takes ranks' stacks with a debugger, or says why it cannot. */
final class Stacks {
    /** Each gdb can take hundreds of megabytes from a node that the job has filled. */
    private static final int MOST_AT_ONCE = 4;

    private Stacks() {}

    /** Takes and gives values by rank. */
    static Map<Integer, RankStack> take(Map<Integer, Integer> pids, Duration budget) {
        long deadline = System.nanoTime() + budget.toNanos();
        var stacks = new ConcurrentHashMap<Integer, RankStack>();
        // A process can have only one tracer.
        synchronized (Stacks.class) {
            var table = new ProcessTable();
            var tasks = new ArrayList<CompletableFuture<?>>();
            try (ExecutorService threads = Executors.newFixedThreadPool(MOST_AT_ONCE)) {
                pids.forEach((rank, pid) -> {
                    ProcessStat worker = table.worker(pid);
                    if (worker != null) {
                        tasks.add(CompletableFuture.runAsync(
                                () -> stacks.put(rank, ofRank(pid, worker, deadline)), threads));
                    }
                });
            }
            tasks.forEach(CompletableFuture::join);
        }
        return stacks;
    }

    /** A script's child may be gone before the debugger comes. Then the script has to do. */
    private static RankStack ofRank(int leader, ProcessStat worker, long deadline) {
        RankStack stack = of(worker, deadline);
        boolean vanished = !stack.trouble().isEmpty() && ProcessStat.read(worker.pid()) == null;
        ProcessStat script = vanished ? ProcessStat.read(leader) : null;
        return script == null ? stack : of(script, deadline);
    }

    private static RankStack of(ProcessStat process, long deadline) {
        String pid = Integer.toString(process.pid());
        if (staysBlocked(process)) {
            return fromProc(process, "a process that is blocked on disk cannot be stopped for its stack");
        }
        if (Proc.field(Proc.text("/proc/" + pid + "/status"), "TracerPid:").matches("[1-9].*")) {
            return fromProc(process, "it is under a debugger already");
        }
        String trouble = "neither eu-stack nor gdb is installed; install elfutils or gdb";
        for (Debugger debugger : Debugger.values()) {
            Tool tool = Tool.find(debugger.program, Proc.environment(pid));
            long millis = (deadline - System.nanoTime()) / 1_000_000;
            if (tool == null) {
                continue;
            } else if (millis <= 0) {
                return fromProc(process, "the time for stacks ran out; eu-stack, from elfutils, is quicker than gdb");
            }
            String output = trace(process, tool, debugger.arguments(process.pid()), millis);
            List<String> frames = debugger.frames(output);
            if (!frames.isEmpty()) {
                return new RankStack(frames, "");
            } else if (output.contains("Operation not permitted") || output.contains("Permission denied")) {
                return fromProc(process, forbidden());
            }
            trouble = debugger.program + " found no stack: "
                    + output.lines().findFirst().orElse("it printed nothing").replace(pid, "PID");
        }
        return fromProc(process, trouble);
    }

    /** A debugger would wait for it, and stop it at some later time. */
    private static boolean staysBlocked(ProcessStat process) {
        for (int i = 0; i < 5; i++) {
            ProcessStat now = ProcessStat.read(process.pid());
            if (now == null || ProcessTable.activity(now) != RankActivity.State.BLOCKED) {
                return false;
            }
            LockSupport.parkNanos(10_000_000);
        }
        return true;
    }

    private static String trace(ProcessStat process, Tool tool, List<String> arguments, long millis) {
        BooleanSupplier isAlive = () -> {
            ProcessStat now = ProcessStat.read(process.pid());
            return now != null && now.startTicks() == process.startTicks();
        };
        if (!isAlive.getAsBoolean()) {
            return "the process has ended";
        }
        Tool.Output output = tool.run(arguments, "/", millis);
        // A debugger that is killed while it attaches leaves its SIGSTOP behind.
        if (output.timedOut() && ProcessTable.activity(process) != RankActivity.State.STOPPED) {
            Pidfd.signalIf(process.pid(), isAlive, Signals.CONT);
        }
        return output.timedOut() ? "it took too long" : output.text();
    }

    private static String forbidden() {
        String scope = Proc.text("/proc/sys/kernel/yama/ptrace_scope");
        return "ptrace is forbidden"
                + (scope.isEmpty() || scope.equals("0")
                        ? ", by the program itself, a container or a security module"
                        : " by kernel.yama.ptrace_scope = " + scope + "; an administrator can set it to 0");
    }

    private static RankStack fromProc(ProcessStat process, String trouble) {
        RankActivity activity = Activities.describe(process, ProcessTable.activity(process), 0);
        String where = activity.kernelFunction().isEmpty() ? "" : " in the kernel's " + activity.kernelFunction();
        return new RankStack(
                List.of("[" + activity.name() + ": " + activity.state().words() + where + "]"), trouble);
    }
}
