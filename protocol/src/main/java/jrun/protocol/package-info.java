/** The messages between coordinator and agent. */
@NullMarked
package jrun.protocol;

import org.jspecify.annotations.NullMarked;
