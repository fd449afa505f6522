/** Which host has which agent, and the connections to those agents. */
@NullMarked
package jrun.coordinator.pool;

import org.jspecify.annotations.NullMarked;
