/** PMIx, served by libpmix through the foreign-function API. */
@NullMarked
package jrun.pmi.pmix;

import org.jspecify.annotations.NullMarked;
