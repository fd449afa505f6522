/** Answers questions about this node and the ranks on it. */
@NullMarked
package jrun.agent.inspect;

import org.jspecify.annotations.NullMarked;
