/** One job on this node: starting its ranks, carrying their streams, ending them. */
@NullMarked
package jrun.agent.job;

import org.jspecify.annotations.NullMarked;
