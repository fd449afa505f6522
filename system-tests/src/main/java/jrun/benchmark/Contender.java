package jrun.benchmark;

/** A line typed at the prompt, under a name. A peer's failures are counted, and jrun's end the case. */
record Contender(String name, String line) {
    boolean isJrun() {
        return name.startsWith("jrun");
    }

    /** The same launcher, with words around its line. */
    Contender wrap(String before, String after) {
        return new Contender(name, before + line + after);
    }
}
