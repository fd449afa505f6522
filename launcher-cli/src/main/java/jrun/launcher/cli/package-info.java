/** From the typed words to a checked command, and the texts that describe the command line. */
@NullMarked
package jrun.launcher.cli;

import org.jspecify.annotations.NullMarked;
