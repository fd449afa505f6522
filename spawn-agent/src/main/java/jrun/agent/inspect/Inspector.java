package jrun.agent.inspect;

import java.util.function.Consumer;
import java.util.function.IntFunction;
import jrun.agent.NodeLogin;
import jrun.protocol.Question;
import jrun.protocol.Reply;
import org.jspecify.annotations.Nullable;

/** Answers the coordinator's questions. */
public final class Inspector {
    private Inspector() {}

    /** Called on the agent's loop, the only place where {@code jobs} may be used. Any thread may give the reply. */
    public static void answer(
            Question question, IntFunction<@Nullable JobView> jobs, NodeLogin login, Consumer<Reply> reply) {
        switch (question) {
            case Question.Keys(int job) -> {
                JobView view = jobs.apply(job);
                reply.accept(view == null ? new Reply.Unavailable("the job has ended") : new Reply.Keys(view.keys()));
            }
        }
    }
}
