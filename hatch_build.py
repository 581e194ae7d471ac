"""Make an editable install work from a folder such as C:\\Users\\José.

Hatchling writes the folder to a .pth file in UTF-8, which older Pythons read in the locale's encoding. They then
miss the folder, or cannot start at all. A line of ASCII reads the same in every encoding.
"""

import base64
import hashlib
import zipfile
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class AsciiPathHook(BuildHookInterface):
    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        # Editors follow only a plain path, so it stays wherever it works.
        if version != "editable" or self.root.isascii():
            return
        with zipfile.ZipFile(artifact_path) as wheel:
            files = {name: wheel.read(name) for name in wheel.namelist()}
        [pth] = [name for name in files if name.endswith(".pth")]
        [record] = [name for name in files if name.endswith(".dist-info/RECORD")]
        old = files[pth]
        files[pth] = f"import sys; sys.path.append({self.root!a})\n".encode()
        files[record] = files[record].replace(_record_row(pth, old), _record_row(pth, files[pth]))
        with zipfile.ZipFile(artifact_path, "w") as wheel:
            for name, content in files.items():
                wheel.writestr(name, content)


def _record_row(name: str, content: bytes) -> bytes:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
    return f"{name},sha256={digest},{len(content)}".encode()
