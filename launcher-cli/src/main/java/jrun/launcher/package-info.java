/** The jrun command. Main is where a launch begins. */
@NullMarked
package jrun.launcher;

import org.jspecify.annotations.NullMarked;
