/** The thin client of a resident pool. */
@NullMarked
package jrun.launcher.client;

import org.jspecify.annotations.NullMarked;
