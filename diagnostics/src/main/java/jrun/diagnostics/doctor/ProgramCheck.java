package jrun.diagnostics.doctor;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jrun.protocol.ProgramFacts;
import jrun.protocol.Reply;
import org.jspecify.annotations.Nullable;

/** Checks that each host has the working directory, and finds the same runnable program from it. */
final class ProgramCheck {
    private static final String CHECK = "program";
    private static final int SHOWN_DIGITS = 12;

    private ProgramCheck() {}

    static List<Finding> of(Map<String, Reply.Program> replies, String directory) {
        var findings = new ArrayList<>(Finding.fold(
                "directory",
                replies,
                reply -> reply.hasDirectory()
                        ? Finding.Verdict.ok(directory)
                        : Finding.Verdict.failure(
                                directory + " does not exist or cannot be entered",
                                "Mount it there, or launch from a directory that every host has.")));
        findings.addAll(Finding.markOdd(
                Finding.fold(CHECK, replies, ProgramCheck::judgeFile),
                Finding.Level.WARNING,
                "Copy one build to every host, or keep it on a shared file system."));
        findings.addAll(Finding.markOdd(
                Finding.fold(
                        "libraries", replies, reply -> reply.facts() == null ? null : judgeLibraries(reply.facts())),
                Finding.Level.FAILURE,
                "Ranks of different MPI libraries cannot talk. Make every host load the same one."));
        return findings;
    }

    private static Finding.@Nullable Verdict judgeFile(Reply.Program reply) {
        ProgramFacts facts = reply.facts();
        if (facts != null) {
            return Finding.Verdict.ok(facts.path()
                    + (facts.sha256().isEmpty()
                            ? ", not readable"
                            : ", SHA-256 " + facts.sha256().substring(0, SHOWN_DIGITS)));
        }
        String[] lines = reply.refusal().split("\n", 2);
        return reply.refusal().isEmpty()
                ? null
                : Finding.Verdict.failure(lines[0], lines.length > 1 ? lines[1] : "Name the program's own file.");
    }

    private static Finding.Verdict judgeLibraries(ProgramFacts facts) {
        List<String> missing = facts.missing();
        if (missing == null) {
            return Finding.Verdict.warning(
                    "not checked: ldd is missing or did not finish", "Run ldd on the program there.");
        } else if (!missing.isEmpty()) {
            return Finding.Verdict.failure(
                    "missing: " + String.join("\n", missing),
                    "Install that there, or add its folder to LD_LIBRARY_PATH.");
        }
        return Finding.Verdict.ok("none missing; "
                + (facts.mpiFamily().isEmpty() ? "no shared MPI library" : "uses " + facts.mpiFamily()));
    }
}
