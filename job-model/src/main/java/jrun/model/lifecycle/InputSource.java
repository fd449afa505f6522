package jrun.model.lifecycle;

/** What jrun reads and sends to nodes. */
public enum InputSource {
    STDIN,
    /** The files of {@code --preload}, as one stream. */
    PRELOAD
}
