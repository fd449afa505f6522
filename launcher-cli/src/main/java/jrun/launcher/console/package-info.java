/** This process's own streams and signals. */
@NullMarked
package jrun.launcher.console;

import org.jspecify.annotations.NullMarked;
