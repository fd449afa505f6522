/** Copies jrun to a node that lacks it. */
@NullMarked
package jrun.bootstrap.install;

import org.jspecify.annotations.NullMarked;
