import os
import unittest

from usage import Usage, growth, usage_of

SLACK = Usage(4, 3, 6)


class Growth(unittest.TestCase):
    def test_a_slow_leak_is_found_and_named(self) -> None:
        samples = [Usage(30 + second / 100, 12, 20) for second in range(1801)]
        self.assertEqual(growth(samples, SLACK), ["resident_mb grew from 36.745 to 45.75"])

    def test_warming_up_and_spikes_are_no_leak(self) -> None:
        samples = [Usage(min(second, 40), 90 if second % 7 == 0 else 9, 5) for second in range(200)]
        self.assertEqual(growth(samples, SLACK), [])

    def test_an_open_file_is_counted(self) -> None:
        before = usage_of(os.getpid())
        with open(os.devnull):
            self.assertEqual(usage_of(os.getpid()).descriptors, before.descriptors + 1)
