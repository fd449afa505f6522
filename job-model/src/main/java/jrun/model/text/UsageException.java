package jrun.model.text;

/** A command line, hostfile or configuration that cannot be used. The message names the place, cause and fix. */
public final class UsageException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UsageException(String message) {
        super(message);
    }

    /** The same trouble, with where it was found put in front: {@code hosts:3}, {@code JRUN_HOST}. */
    public UsageException at(String place) {
        return new UsageException(place + ": " + getMessage());
    }
}
