/** Gives a copy of jrun to a node that has none. */
@NullMarked
package jrun.launcher.copy;

import org.jspecify.annotations.NullMarked;
