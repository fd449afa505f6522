package jrun.coordinator.streams;

import java.io.IOException;

/** Where ranks' output goes. One thread calls it. */
interface Sink {
    void write(Chunk chunk) throws IOException;

    /** Nothing more will come. */
    void finish() throws IOException;
}
