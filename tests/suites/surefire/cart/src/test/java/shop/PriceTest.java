package shop;

import org.junit.jupiter.api.Test;

class PriceTest {
    @Test
    void rounds() {}
}
