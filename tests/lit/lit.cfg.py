"""The lit suite. Run it through a build folder: `lit -sv build/release/tests/lit/AREA`."""

import os

import lit.formats

config.name = "lanec"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll", ".mir", ".s", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.environment["PATH"] = os.pathsep.join([config.lanec_tools, config.llvm_tools, config.environment["PATH"]])
config.substitutions.append(("%python", "/usr/bin/python3"))
if config.is_sanitized:  # Such a build is slow, so it runs one old chip and one new.
    config.environment["LANEC_TEST_CHIPS"] = "gfx900,gfx1201"
