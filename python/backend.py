"""Builds the package for pip (PEP 517), with Autotools and the standard library alone."""

import base64
import hashlib
import io
import os
import re
import shutil
import subprocess
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VERSION = re.findall(r"AC_INIT\(\[phys2d\], \[(.*?)\]", (ROOT / "configure.ac").read_text())[0]
NAME = f"phys2d-{VERSION}"
SAME_TIME = 1e9  # seconds since 1970: any will do, if every file has it
METADATA = f"""Metadata-Version: 2.1
Name: phys2d
Version: {VERSION}
Summary: 2D physics that replays to the bit
Requires-Python: >=3.10
Requires-Dist: numpy>=1.21
Provides-Extra: gymnasium
Requires-Dist: gymnasium>=1.1; extra == "gymnasium"
Provides-Extra: parquet
Requires-Dist: pyarrow; extra == "parquet"
""".encode()


def _make(scratch: str, *targets: str) -> Path:
    """Builds in a copy, so that a checkout's own build and the spaces in its path do not matter."""
    source, build = Path(scratch, "source"), Path(scratch, "build")
    leftovers = ".*", "build", "dist", "*.o", "*.a", "*.l[ao]", "config.status", "autom4te.cache"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(*leftovers))
    for hidden in (ROOT / "lib").rglob(".eslintrc.json"):
        shutil.copy2(hidden, source / hidden.relative_to(ROOT))
    if (ROOT / "PKG-INFO").exists():
        # An installer may not keep the files' times, and an sdist must need no Autotools.
        for path in source.rglob("*"):
            os.utime(path, (SAME_TIME, SAME_TIME))
    else:
        subprocess.run(["autoreconf", "--install"], cwd=source, check=True)
    build.mkdir()
    options = "--disable-static --disable-dependency-tracking --without-cairo --without-gif".split()
    subprocess.run(["sh", "../source/configure", *options], cwd=build, check=True)
    subprocess.run(["make", f"-j{os.cpu_count() or 1}", *targets], cwd=build, check=True)
    return build


def _record(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    package, info = ROOT / "python/phys2d", f"{NAME}.dist-info"
    tag = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
    files = {
        path.relative_to(package.parent).as_posix(): path.read_bytes()
        for path in sorted(package.rglob("*"))
        if path.suffix in (".py", ".yaml", ".typed")
    }
    with tempfile.TemporaryDirectory() as scratch:
        libraries = _make(scratch, "libphys2d.la") / ".libs"
        shared = [*libraries.glob("libphys2d.so"), *libraries.glob("libphys2d.dylib")]
        files["phys2d/libphys2d.so"] = shared[0].read_bytes()
    files[f"{info}/LICENSE"] = (ROOT / "LICENSE").read_bytes()
    files[f"{info}/METADATA"] = METADATA
    wheel = f"Wheel-Version: 1.0\nGenerator: phys2d\nRoot-Is-Purelib: false\nTag: {tag}\n"
    files[f"{info}/WHEEL"] = wheel.encode()
    record = "".join(_record(*file) for file in files.items()) + f"{info}/RECORD,,\n"
    files[f"{info}/RECORD"] = record.encode()
    name = f"{NAME}-{tag}.whl"
    with zipfile.ZipFile(Path(wheel_directory, name), "w", zipfile.ZIP_DEFLATED) as archive:
        for member, content in files.items():
            archive.writestr(member, content)
    return name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """The release tarball, with the package's description added."""
    name = f"{NAME}.tar.gz"
    with tempfile.TemporaryDirectory() as scratch:
        tree = _make(scratch, "distdir") / NAME
        with tarfile.open(Path(sdist_directory, name), "w:gz") as archive:
            archive.add(tree, NAME)
            description = tarfile.TarInfo(f"{NAME}/PKG-INFO")
            description.size = len(METADATA)
            archive.addfile(description, io.BytesIO(METADATA))
    return name
