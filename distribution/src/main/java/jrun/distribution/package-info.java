/** Builds the tree that users install. None of this code ships in it. */
@NullMarked
package jrun.distribution;

import org.jspecify.annotations.NullMarked;
