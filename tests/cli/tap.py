"""Run one unittest file and report in TAP, for Automake's test driver."""

import sys
import unittest
from pathlib import Path


def cases(suite):
    for test in suite:
        yield from cases(test) if isinstance(test, unittest.TestSuite) else [test]


def report(number, test):
    result = unittest.TestResult()
    unittest.TestSuite([test]).run(result)
    skip = f" # SKIP {result.skipped[0][1]}" if result.skipped else ""
    print(f"{'ok' if result.wasSuccessful() else 'not ok'} {number} {test.id()}{skip}")
    for failed, traceback in result.errors + result.failures:
        for line in f"{failed}\n{traceback}".splitlines():
            print(f"#   {line}")


def main():
    tests = list(cases(unittest.defaultTestLoader.loadTestsFromName(Path(sys.argv[1]).stem)))
    if not tests:
        sys.exit(f"{sys.argv[1]} has no tests")
    print(f"1..{len(tests)}")
    for number, test in enumerate(tests, 1):
        report(number, test)


if __name__ == "__main__":
    main()
