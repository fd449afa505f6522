/** One node's part of a world, whichever protocol its ranks speak. */
@NullMarked
package jrun.pmi.node;

import org.jspecify.annotations.NullMarked;
