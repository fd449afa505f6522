/** A command that runs on another host, however it got there. */
@NullMarked
package jrun.bootstrap.shell;

import org.jspecify.annotations.NullMarked;
