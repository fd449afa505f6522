/** The remote agent's connection to its coordinator. */
@NullMarked
package jrun.agent.uplink;

import org.jspecify.annotations.NullMarked;
