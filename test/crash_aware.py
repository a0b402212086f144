"""A test format in which any crash of our tools fails the test, even behind `not`."""

import os

import lit.formats
import lit.Test


class CrashAwareShTest(lit.formats.ShTest):
    def execute(self, test, lit_config):
        log = test.getExecPath() + ".crashes"
        if os.path.exists(log):
            os.remove(log)
        # A worker runs one test at a time, so the shared configuration is ours.
        test.config.environment["HSACO_CRASH_LOG"] = log
        result = super().execute(test, lit_config)
        if not os.path.exists(log):
            return result
        with open(log) as crashes:
            output = f"{result.output}\nA tool crashed: {crashes.read()}"
        return lit.Test.Result(lit.Test.FAIL, output)
