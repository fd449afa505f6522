/** Carries out a parsed command. */
@NullMarked
package jrun.launcher.command;

import org.jspecify.annotations.NullMarked;
