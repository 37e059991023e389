from checks import test_names


def test_plain():
    test_names.run("second")
