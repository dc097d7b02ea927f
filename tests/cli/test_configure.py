"""Configure refuses arithmetic that would give other bits."""

import platform
import subprocess

import pytest

X87 = pytest.param(
    "-mfpmath=387", marks=pytest.mark.skipif(platform.machine() != "x86_64", reason="needs x86")
)


@pytest.mark.parametrize("flag", ["-Ofast", "-ffinite-math-only", X87])
def test_inexact_arithmetic_is_refused(source_dir, sanitized, flag):
    if sanitized or (source_dir / "config.status").exists():
        pytest.skip("for the plain build, outside the source tree")
    command = [source_dir / "configure", "CC=gcc", f"CFLAGS={flag}"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode != 0
    assert "results would differ between machines" in result.stderr
