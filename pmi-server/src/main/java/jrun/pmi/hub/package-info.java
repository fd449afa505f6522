/** The coordinator's side of PMI: what one node's server cannot answer alone. */
@NullMarked
package jrun.pmi.hub;

import org.jspecify.annotations.NullMarked;
