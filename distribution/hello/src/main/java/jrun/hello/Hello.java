package jrun.hello;

import java.io.IOException;
import jrun.linux.Proc;

/** Does what an MPI library does at start-up: publishes an endpoint, fetches a neighbour's and uses it. */
public final class Hello {
    private Hello() {}

    public static void main(String[] arguments) throws InterruptedException {
        if (System.getenv("PMI_FD") == null) {
            System.err.println("jrun-hello: PMI_FD is not set; start it as: jrun -np 4 jrun-hello");
            System.exit(2);
        }
        int rank = variable("PMI_RANK");
        int size = variable("PMI_SIZE");
        String who = "rank " + rank + " of " + size + " on " + Proc.hostName();
        try {
            var pmi = new PmiClient(variable("PMI_FD"));
            var link = new RingLink(variable("JRUN_LOCAL_SIZE") == size);
            pmi.put("endpoint-" + rank, link.endpoint());
            pmi.barrier();
            String next = pmi.get("endpoint-" + (rank + 1) % size);
            if (size > 1) {
                passToken(link, next, rank, size);
            }
            System.out.println(who);
            pmi.finish();
        } catch (IOException failure) {
            System.err.println("jrun-hello: " + who + ": " + failure.getMessage());
            System.exit(1);
        }
    }

    /** The token counts the ranks that it has passed. */
    private static void passToken(RingLink link, String next, int rank, int size)
            throws IOException, InterruptedException {
        if (rank == 0) {
            link.send(next, 1);
        }
        int token = link.receive();
        if (token != (rank == 0 ? size : rank)) {
            throw new IOException("the token came after " + token + " ranks");
        }
        if (rank != 0) {
            link.send(next, token + 1);
        }
    }

    private static int variable(String name) {
        return Integer.parseInt(System.getenv().getOrDefault(name, "0"));
    }
}
