package jrun.protocol.wire;

/** The peer sent something that it should not have. The connection is of no more use. */
public final class ProtocolException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public ProtocolException(String message) {
        super(message);
    }
}
