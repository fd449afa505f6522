package jrun.pmi.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class KeyValueStoreTest {
    @Provide
    Arbitrary<List<Map<String, String>>> rounds() {
        Arbitrary<String> keys = Arbitraries.strings().withChars("ab\0\u00ff").ofMaxLength(3);
        Arbitrary<String> values =
                Arbitraries.strings().withCharRange('\0', '\u00ff').ofMaxLength(20);
        return Arbitraries.maps(keys, values).ofMaxSize(10).list().ofMaxSize(50);
    }

    @Property(tries = 200, seed = "1")
    void behavesAsAMapAcrossAnyNumberOfBarriers(@ForAll("rounds") List<Map<String, String>> rounds) {
        var store = new KeyValueStore();
        var expected = new HashMap<String, String>();
        for (Map<String, String> round : rounds) {
            round.forEach(store::put);
            expected.putAll(round);
            expected.forEach((key, value) -> assertThat(store.get(key)).isEqualTo(value));
            byte[] block = store.takeUnshared();
            assertThat(KeyBlock.count(block)).isEqualTo(round.size());
            store.add(block);
        }
        expected.forEach((key, value) -> assertThat(store.get(key)).isEqualTo(value));
        assertThat(store.toMap()).isEqualTo(expected);
        assertThat(store.get("missing")).isNull();
    }
}
