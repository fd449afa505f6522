/** The table of options, and the files and variables that give them values. */
@NullMarked
package jrun.launcher.config;

import org.jspecify.annotations.NullMarked;
