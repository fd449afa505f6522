/** Connects a job's ranks to the PMI server that suits them. */
@NullMarked
package jrun.agent.pmi;

import org.jspecify.annotations.NullMarked;
