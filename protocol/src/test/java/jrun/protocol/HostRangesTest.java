package jrun.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostRangesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            node5 node3 node4 login1 node7 node6 node3 | node[3-7],login1
            n9 n10 n12                                 | n[9-10,12]
            n08 n09 n10                                | n[08-10]
            n1 n01 n001                                | n1,n01,n001
            r1n1 r1n2 r2n1                             | r1n[1-2],r2n1
            n1.ib0.test n2.ib0.test                    | n[1-2].ib0.test
            127.0.0.1 127.0.0.2                        | 127.0.0.[1-2]
            ::1 ::2 head                               | ::1,::2,head
            n12345678901 n12345678902                  | n12345678901,n12345678902
            """)
    void foldsNames(String names, String folded) {
        assertThat(HostRanges.fold(List.of(names.split(" ")))).isEqualTo(folded);
    }

    @Test
    void foldsNumbersInAnyOrder() {
        assertThat(HostRanges.numbers(List.of(7, 2, 0, 1, 3, 3))).isEqualTo("0-3,7");
        assertThat(HostRanges.numbers(List.of())).isEmpty();
    }
}
