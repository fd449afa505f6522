package jrun.launcher.status;

import java.io.IOException;
import jrun.launcher.resident.Frames;
import jrun.launcher.run.Coordinator;
import org.jspecify.annotations.Nullable;

/** A coordinator's answers to {@code jrun status}. */
public final class StatusService {
    private StatusService() {}

    /** The query is the client's payload. {@code coordinator} is null in a pool that is only just starting. */
    public static void answer(Frames client, @Nullable Coordinator coordinator, boolean resident) throws IOException {
        client.send(Frames.DECLINE);
    }
}
