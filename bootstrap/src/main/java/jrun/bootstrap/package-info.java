/** Starts an agent's process on a host, in whichever way suits that host. */
@NullMarked
package jrun.bootstrap;

import org.jspecify.annotations.NullMarked;
