package jrun.linux;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class OsTextTest {
    @Property(seed = "1", tries = 5000)
    void anyBytesComeBackUnchanged(@ForAll byte[] bytes) {
        assertThat(OsText.encode(OsText.decode(bytes))).isEqualTo(bytes);
    }

    @Test
    void utf8IsOrdinaryText() {
        String text = "é \uFFFD \uD83D\uDC80";
        assertThat(OsText.decode(text.getBytes(UTF_8))).isEqualTo(text);
        assertThat(OsText.encode(text + "\uDCFF"))
                .startsWith(text.getBytes(UTF_8))
                .endsWith((byte) 0xFF);
    }

    @Test
    void emptyWordsSurviveSplitting() {
        assertThat(OsText.splitAtNul("a\0\0b\0".getBytes(UTF_8))).containsExactly("a", "", "b");
    }
}
