/** The process that ran jrun, and files as it names them. */
@NullMarked
package jrun.bootstrap.caller;

import org.jspecify.annotations.NullMarked;
