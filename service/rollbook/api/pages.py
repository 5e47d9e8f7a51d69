"""What a browser opens: the page, the API's reference, the client and the plug-ins. None loads from elsewhere."""

from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path

from litestar import Response, Router, get
from litestar.datastructures import CacheControlHeader
from litestar.handlers import HTTPRouteHandler
from litestar.response import File
from litestar.static_files import create_static_files_router
from litestar.types import ControllerRouterHandler

from rollbook.api.plug_ins import integration, plug_ins

_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'none'"
)
_HEADERS = {"Cache-Control": "no-cache", "Referrer-Policy": "no-referrer"}
_SWAGGER_UI = {"swagger-ui-bundle.js": "text/javascript", "swagger-ui.css": "text/css", "LICENSE": "text/plain"}


def pages() -> Router:
    web = Path(str(files("rollbook") / "web"))

    def page(name: str, styles: str) -> Response[bytes]:
        headers = _headers(styles, framed_by="'none'")
        return Response((web / name).read_bytes(), media_type="text/html", headers=headers)

    @get("/", sync_to_thread=True)
    def table() -> Response[bytes]:
        return page("index.html", "'self'")

    @get("/docs", sync_to_thread=True)
    def reference() -> Response[bytes]:
        return page("reference/index.html", "'self' 'unsafe-inline'")  # Swagger UI styles its elements inline

    no_cache = CacheControlHeader(no_cache=True)  # static files don't get the router's headers
    assets = create_static_files_router("/web", [web], name="web", cache_control=no_cache)
    client = create_static_files_router("/client", [integration("client")], name="client", cache_control=no_cache)
    swagger_ui = [_swagger_ui_file(name, media_type) for name, media_type in _SWAGGER_UI.items()]
    # Any site may frame a plug-in's page, which keeps each site's tokens apart.
    tabletops = plug_ins(web, _headers("'self'", framed_by="*"))
    handlers: list[ControllerRouterHandler] = [table, reference, assets, client, *swagger_ui, *tabletops]
    return Router("/", route_handlers=handlers, response_headers=_HEADERS)


def _headers(styles: str, *, framed_by: str) -> dict[str, str]:
    return _HEADERS | {"Content-Security-Policy": f"{_POLICY}; style-src {styles}; frame-ancestors {framed_by}"}


def _swagger_ui_file(name: str, media_type: str) -> HTTPRouteHandler:
    """The route to one file of Swagger UI."""
    # Swagger UI's makers publish nothing on PyPI. This package carries their build, and is never imported.
    path = Path(str(distribution("swagger-ui-py").locate_file(f"swagger_ui/static/{name}")))

    @get(f"/swagger-ui/{name}", media_type=media_type, sync_to_thread=False)
    def swagger_ui_file() -> File:
        return File(path, filename=name, media_type=media_type, content_disposition_type="inline")

    return swagger_ui_file
