/** Finds a rank's program, and starts, watches and signals its process. */
@NullMarked
package jrun.agent.spawn;

import org.jspecify.annotations.NullMarked;
