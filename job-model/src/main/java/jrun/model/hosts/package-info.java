/** Hosts, their slots and their agents. */
@NullMarked
package jrun.model.hosts;

import org.jspecify.annotations.NullMarked;
