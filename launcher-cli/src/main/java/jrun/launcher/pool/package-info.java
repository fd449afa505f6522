/** The agents that a coordinator holds, and its connections to them. */
@NullMarked
package jrun.launcher.pool;

import org.jspecify.annotations.NullMarked;
