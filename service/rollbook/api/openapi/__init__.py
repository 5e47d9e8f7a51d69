"""The OpenAPI 3.1 document, made from the declared routes and the msgspec schemas."""

from importlib.metadata import version

from rollbook.api.openapi.components import Components
from rollbook.api.openapi.operations import SECURITY_SCHEMES, operation, tag_name
from rollbook.api.openapi.responses import HEADERS, problem_responses
from rollbook.api.openapi.schemas import Json
from rollbook.api.openapi.webhooks import webhooks
from rollbook.api.resources import resources

_DESCRIPTION = """\
A roll log that a table can trust. Every roll, wound, heal, luck award and skill purchase is an immutable,
hash-chained event, and a GM can rewind any of them without changing a stored byte.

Open a session with `POST /v1/sessions`, and send the token that it gives as `Authorization: Bearer <token>`.
Send an `Idempotency-Key` with each action, so that a retry never rolls twice. Errors are RFC 9457 problem
documents with a stable `code`. Later releases add to this API, so ignore fields and event types that you
don't know."""


def document() -> Json:
    routes = [route for resource in resources() for route in resource]
    components = Components(routes)
    paths: Json = {}
    for route in routes:
        paths.setdefault(route.path, {})[route.method.lower()] = operation(route, components)
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Rollbook",
            "version": version("rollbook"),
            "description": _DESCRIPTION,
            "license": {"name": "MIT", "identifier": "MIT"},
        },
        "tags": [{"name": tag_name(each.tag), "description": each.description} for each in resources()],
        "paths": paths,
        "webhooks": webhooks(components),
        "components": {
            "schemas": components.schemas,
            "responses": problem_responses(),
            "headers": HEADERS,
            "securitySchemes": SECURITY_SCHEMES,
        },
    }
