/** The key-value store. Keys and values are bytes, held in strings of one character per byte. */
@NullMarked
package jrun.pmi.store;

import org.jspecify.annotations.NullMarked;
