"""The whole static site.

Everything that the page loads has the digest of its content in its path, so no cache can mix two
versions. Only the files at the top keep their names, and they say which version to load.
"""

import base64
import hashlib
import json
from string import Template

from hazari._game.options import Options
from hazari._runtime.folders import Files
from hazari._web import engine_files
from hazari._web.engine_files import digest_of, sources_in


def build_site(options: Options) -> Files:
    """The site's files, in an order in which it is safe to write them over an older site."""
    binaries, top = engine_files.binaries_for(options), sources_in("top")
    data = _under("engine", binaries)
    scripts = engine_files.page_scripts(options, binaries, "../../engine/")
    page = _under("page", sources_in("page")) | _under("engine", scripts)
    version = f"v-{digest_of([*page.values(), *top.values()])}"
    page = _under(version, page)
    module, standard, free = data
    first_needs = [*page, module, free if options.rules.free_fourth else standard]
    index, slash, worker = map(top.pop, ("index.html", "slash.js", "sw.js"))
    return {
        **_under("engine", engine_files.package(options, binaries)),
        **data,
        **page,
        **top,
        "index.html": _index(index, slash, version, first_needs),
        "sw.js": _worker(worker, version, page | data | top),
    }


def _under(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": content for name, content in files.items()}


def _index(template: bytes, slash: bytes, version: str, first_needs: list[str]) -> bytes:
    """Naming every module up front saves a slow network a round trip for each level of imports."""
    links = [
        f'<link rel="modulepreload" href="{path}">'
        if path.endswith(".js") and path.startswith(version)
        else f'<link rel="preload" href="{path}" as="fetch" crossorigin>'
        for path in first_needs
        if not path.endswith((".css", ".png"))
    ]
    parts = {
        "version": version,
        "preloads": "\n    ".join(links),
        "slash": slash.decode(),
        "slash_digest": _integrity("slash.js", slash),
    }
    return Template(template.decode()).substitute(parts).encode()


def _integrity(path: str, content: bytes) -> str:
    """Pictures go unchecked, since some hosts compress them again."""
    if path.endswith((".png", ".svg")):
        return ""
    return "sha256-" + base64.b64encode(hashlib.sha256(content).digest()).decode()


def _worker(template: bytes, version: str, offline: Files) -> bytes:
    files = {path: _integrity(path, content) for path, content in offline.items()}
    site = json.dumps({"version": version, "files": files})
    return template.replace(b'"$site"', json.dumps(site).encode())
