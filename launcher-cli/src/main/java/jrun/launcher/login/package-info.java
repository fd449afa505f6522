/** Logging in to a host, with sshj or the system's ssh, to start its agent. */
@NullMarked
package jrun.launcher.login;

import org.jspecify.annotations.NullMarked;
