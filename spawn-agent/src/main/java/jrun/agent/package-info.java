/** The spawn agent: one per node, running the node's part of every job in the pool. */
@NullMarked
package jrun.agent;

import org.jspecify.annotations.NullMarked;
