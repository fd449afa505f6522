/** The shell that typed a command: its arguments, environment, streams and signals. */
@NullMarked
package jrun.launcher.caller;

import org.jspecify.annotations.NullMarked;
