package jrun.diagnostics.query;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import jrun.protocol.Reply;

/**
 * Asks many agents at once and waits for all of their replies. A host that fails to answer is not asked again.
 *
 * @param <K> whom a question is put to
 */
public final class FanOut<K> {
    private final Function<K, String> hostOf;
    private final Map<String, String> silent = new LinkedHashMap<>();

    public FanOut(Function<K, String> hostOf) {
        this.hostOf = hostOf;
    }

    /** The replies keep the order of {@code whom}. */
    public <R> Map<K, R> ask(Collection<K> whom, Function<K, CompletableFuture<Reply>> send, Class<R> kind) {
        var pending = new LinkedHashMap<K, CompletableFuture<Reply>>();
        for (K each : whom) {
            if (!silent.containsKey(hostOf.apply(each))) {
                pending.put(each, send.apply(each));
            }
        }
        var replies = new LinkedHashMap<K, R>();
        pending.forEach((each, reply) -> {
            if (reply.join() instanceof Reply.Unavailable(String reason)) {
                silent.put(hostOf.apply(each), reason);
            } else {
                replies.put(each, kind.cast(reply.join()));
            }
        });
        return replies;
    }

    /** The hosts that have failed to answer, each with the reason. */
    public Map<String, String> silent() {
        return silent;
    }
}
