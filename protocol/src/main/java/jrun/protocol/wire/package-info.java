/** How messages cross a connection: encoding, framing, authentication and sealing. */
@NullMarked
package jrun.protocol.wire;

import org.jspecify.annotations.NullMarked;
