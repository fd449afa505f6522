/** The PMI-1 and PMI-2 wire protocols, as bytes in and bytes out. */
@NullMarked
package jrun.pmi.wire;

import org.jspecify.annotations.NullMarked;
