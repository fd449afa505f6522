/** Makes sure that no process or file outlives its job. */
@NullMarked
package jrun.agent.cleanup;

import org.jspecify.annotations.NullMarked;
