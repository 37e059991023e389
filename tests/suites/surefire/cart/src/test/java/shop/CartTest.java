package shop;

import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class CartTest {
    @Test
    void exists() {}

    @Nested
    class WhenEmpty {
        @Test
        void totalIsZero() {
            Assertions.fail("on purpose");
        }
    }
}
