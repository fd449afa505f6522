package jrun.diagnostics.monitor;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import jrun.diagnostics.format.Colours;
import jrun.diagnostics.format.Format;
import jrun.model.lifecycle.RankView;
import jrun.protocol.RankStack;

/** Merges ranks' stacks. A branch names its ranks, and the smallest comes last, where the eye lands. */
public final class StackTree {
    private static final Pattern INIT =
            Pattern.compile("(?i)(p?mpi|mpi[ir])_(session_)?init(_thread|_impl)?(_f08|_f)?_*|ompi_mpi_init");

    private final Map<RankView, RankStack> stacks;
    private final Colours colours;
    private final StringBuilder text = new StringBuilder();

    private StackTree(Map<RankView, RankStack> stacks, Colours colours) {
        this.stacks = stacks;
        this.colours = colours;
    }

    public static String render(Map<RankView, RankStack> stacks, Colours colours) {
        var tree = new StackTree(stacks, colours);
        List<RankView> ranks = List.copyOf(stacks.keySet());
        tree.branches(ranks, 0, "");
        return tree.text + troubles(stacks);
    }

    /** Why ranks have no stack, a line for each reason. */
    static String troubles(Map<RankView, RankStack> stacks) {
        var text = new StringBuilder();
        Format.groups(stacks.keySet(), rank -> Objects.requireNonNull(stacks.get(rank))
                        .trouble())
                .forEach((trouble, ranks) -> text.append(
                        trouble.isEmpty()
                                ? ""
                                : "no stack of " + Format.who(ranks) + ": " + Format.printable(trouble) + "\n"));
        return text.toString();
    }

    static boolean isInMpiInit(RankStack stack) {
        return stack.frames().stream().anyMatch(frame -> INIT.matcher(frame).matches());
    }

    static boolean isInMpi(RankStack stack) {
        return stack.frames().stream().anyMatch(frame -> frame.matches("P?MPI_[A-Z][a-z_]+|\\?\\? in libmpi.*"));
    }

    private void branches(List<RankView> ranks, int depth, String indent) {
        var branches =
                new ArrayList<>(Format.groups(ranks, rank -> frame(rank, depth)).values());
        branches.sort(Comparator.comparingInt(branch -> -branch.size()));
        for (List<RankView> branch : branches) {
            String who = Format.who(branch);
            boolean odd = 2 * branch.size() < branches.getFirst().size();
            text.append(indent)
                    .append(odd ? colours.yellow(who) : colours.bold(who))
                    .append('\n');
            follow(branch, depth, indent + "  ");
        }
    }

    private void follow(List<RankView> ranks, int from, String indent) {
        for (int depth = from; ; depth++) {
            int level = depth;
            String frame = frame(ranks.getFirst(), level);
            if (!ranks.stream().allMatch(rank -> frame(rank, level).equals(frame))) {
                branches(ranks, level, indent);
                return;
            } else if (frame.isEmpty()) {
                text.append(level == from ? indent + "(no deeper)\n" : "");
                return;
            }
            text.append(indent).append(Format.printable(frame)).append('\n');
        }
    }

    /** Empty past the innermost. */
    private String frame(RankView rank, int depth) {
        List<String> frames = Objects.requireNonNull(stacks.get(rank)).frames();
        return depth < frames.size() ? frames.get(depth) : "";
    }
}
