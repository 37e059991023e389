import os

import pytest


def run(key):
    with open(os.environ["LOG"], "a") as log:
        print(key, file=log)
    assert key not in os.environ["FAIL"].split()


def test_plain():
    run("other")


def test_größe():
    run("third")


class TestOuter:
    class TestInner:
        @pytest.mark.parametrize("key", ["other", "other", "first"], ids=["a b", "#x", 'it\'s a::b/c.py, "[é]"\n'])
        def test_each(self, key):
            run(key)
