/** What batch systems say about the caller's allocation. */
@NullMarked
package jrun.bootstrap.scheduler;

import org.jspecify.annotations.NullMarked;
