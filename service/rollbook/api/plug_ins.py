"""The tabletops' plug-ins: plain ES modules, with no build step. A GM installs each by its manifest's address."""

import json
import mimetypes
import re
from importlib.metadata import distribution
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.parse import urljoin
from zipfile import ZIP_DEFLATED, ZipFile

from litestar import Response, get
from litestar.handlers import HTTPRouteHandler
from litestar.params import FromPath
from litestar.types import Scope

from rollbook.api.requests import Request, path_prefix
from rollbook.errors import Code, Refusal

_HOST = re.compile(r"(?:[\w.-]+|\[[\da-fA-F:.]+\])(?::\d+)?", re.ASCII)
_VARY = {"Vary": "X-Forwarded-Proto, X-Forwarded-Host, X-Forwarded-Prefix"}
_OWLBEAR_FRAMES = ("background.html", "picker.html", "popover.html")
_OWLBEAR_ADDRESSES = ("icon", "popover", "background_url")  # the manifest's fields, at any depth


def integration(name: str) -> Path:
    """A folder that a wheel has inside the package, and a checkout in `integrations`."""
    package = Path(str(files("rollbook")))
    return (package if (package / "client").is_dir() else package.parents[1] / "integrations") / name


def plug_ins(web: Path, headers: dict[str, str]) -> list[HTTPRouteHandler]:
    """The routes to both plug-ins' files. `web` is the page's folder, whose styles and icon Owlbear's frames share."""
    rollbook = distribution("rollbook")
    version = {"version": rollbook.version}
    foundry_manifest = json.loads((integration("foundry") / "module.json").read_bytes()) | version
    owlbear_manifest = (integration("owlbear") / "manifest.json").read_bytes()
    owlbear_files = {file.name: file for file in integration("owlbear").glob("src/*")} | {"icon.svg": web / "icon.svg"}

    def reply(name: str, content: bytes | str) -> Response[bytes | str]:
        return Response(content, media_type=mimetypes.guess_type(name)[0] or "text/plain", headers=headers | _VARY)

    @get("/integrations/foundry/{name:str}", sync_to_thread=True)
    def foundry_file(scope: Scope, name: FromPath[str]) -> Response[bytes | str]:
        if name == "module.json":
            base = f"{_public_address(Request(scope))}/integrations/foundry/"
            addresses = {"manifest": f"{base}module.json", "download": f"{base}module.zip"}
            return reply(name, _as_json(foundry_manifest | addresses))
        if name == "module.zip":
            return reply(name, _foundry_archive(foundry_manifest, rollbook.read_text("licenses/LICENSE") or ""))
        raise _no_such_file("module.json")

    @get("/integrations/owlbear/{name:str}", sync_to_thread=True)
    def owlbear_file(scope: Scope, name: FromPath[str]) -> Response[bytes | str]:
        if name == "manifest.json":
            base = f"{_public_address(Request(scope))}/integrations/owlbear/"
            return reply(name, _as_json(_with_whole_addresses(owlbear_manifest, base) | version))
        if name in _OWLBEAR_FRAMES:
            return reply(name, _owlbear_frame(name.removesuffix(".html"), web))
        if name in owlbear_files:
            return reply(name, owlbear_files[name].read_bytes())
        raise _no_such_file("manifest.json")

    return [foundry_file, owlbear_file]


def _no_such_file(manifest: str) -> Refusal:
    return Refusal(f"The plug-in has no such file. Its manifest is {manifest}.", Code.not_found)


def _as_json(manifest: dict[str, Any]) -> bytes:
    return json.dumps(manifest, indent=2).encode()


def _foundry_archive(manifest: dict[str, Any], licence: str) -> bytes:
    """The module and the client, in the folders in which they import each other."""
    root, content = integration("foundry").parent, BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        archive.writestr("module.json", _as_json(manifest))
        archive.writestr("LICENSE", licence)
        for pattern in ("foundry/src/*.js", "foundry/src/*.css", "client/*.js"):
            for file in sorted(root.glob(pattern)):
                archive.writestr(file.relative_to(root).as_posix(), file.read_bytes())
    return content.getvalue()


def _owlbear_frame(frame: str, web: Path) -> str:
    sheets = re.findall(r"web/styles/.+\.css", (web / "index.html").read_text("utf-8"))
    styles = "".join(f'<link rel="stylesheet" href="../../{sheet}" />' for sheet in sheets)
    template = (integration("owlbear") / "frame.html").read_text("utf-8")
    return template.replace("<!-- the page's styles -->", styles).replace("{frame}", frame)


def _with_whole_addresses(manifest: bytes, base: str) -> dict[str, Any]:
    def complete(fields: dict[str, Any]) -> dict[str, Any]:
        return fields | {name: urljoin(base, fields[name]) for name in _OWLBEAR_ADDRESSES if name in fields}

    return dict(json.loads(manifest, object_hook=complete))


def _public_address(request: Request) -> str:
    """Where the caller found this server. It shapes only their own reply, so anybody may say it."""

    def outermost(header: str) -> str:
        return request.headers.get(header, "").partition(",")[0].strip()

    host = outermost("x-forwarded-host") or outermost("host")
    if not _HOST.fullmatch(host):
        raise Refusal("`X-Forwarded-Host`, or else `Host`, must name this server.", Code.invalid_request)
    scheme = "https" if outermost("x-forwarded-proto").lower() == "https" else "http"
    return f"{scheme}://{host}{path_prefix(request)}"
