"""Writes a release's Homebrew formula and server.json, beside its source archive.

Usage: describe_release.py OWNER/NAME TAG FOLDER

FOLDER must hold consult-VERSION.tar.gz. The name that the image must be given is printed.
"""

import hashlib
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TEMPLATES = (ROOT / "packaging/homebrew/consult.rb", ROOT / "server.json")


def project_version() -> str:
    found = re.search(r"project\(consult VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())
    assert found
    return found[1]


def main(repository: str, tag: str, folder: Path) -> None:
    version = project_version()
    archive = folder / f"consult-{version}.tar.gz"
    if not re.fullmatch(r"[A-Za-z0-9-]+/[A-Za-z0-9._-]+", repository):
        sys.exit(f"{repository} is not a repository on GitHub. Give it as OWNER/NAME.")
    if tag != f"v{version}":
        sys.exit(f"The tag is {tag}, but CMakeLists.txt says {version}. Make them agree.")
    if not archive.is_file():
        sys.exit(f"There is no {archive}. Make it with git archive.")
    values = {
        "REPOSITORY": repository,
        "VERSION": version,
        "SHA256": hashlib.sha256(archive.read_bytes()).hexdigest(),
        "IMAGE": f"ghcr.io/{repository.lower()}:{version}",
    }
    for template in TEMPLATES:
        text = re.sub(r"@([A-Z0-9]+)@", lambda name: values[name[1]], template.read_text())
        (folder / template.name).write_text(text)
    print(values["IMAGE"])


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
