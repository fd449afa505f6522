/** Logs in with sshj or with the system's ssh. */
@NullMarked
package jrun.bootstrap.ssh;

import org.jspecify.annotations.NullMarked;
