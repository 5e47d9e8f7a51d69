"""What an operation can answer."""

from http import HTTPStatus

from rollbook.api import problems
from rollbook.api.openapi.components import Components
from rollbook.api.openapi.schemas import Json, reference
from rollbook.api.replies import JSON
from rollbook.api.routes import Route
from rollbook.errors import Code, Refusal

HEADERS = {
    "ETag": {"description": "The hash of the session's head, in quotes.", "schema": {"type": "string"}},
    "Location": {"description": "Where to read what was made.", "schema": {"type": "string"}},
    "Retry-After": {"description": "Seconds to wait before trying again.", "schema": {"type": "integer"}},
}
# Generators know this as "a file", and skip what has only a media type that they don't know.
ANY_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


def responses(route: Route, components: Components) -> Json:
    is_action, is_cacheable = "Idempotency-Key" in route.headers, "If-None-Match" in route.headers
    success: Json = {"description": HTTPStatus(route.status).phrase}
    if route.status != HTTPStatus.NO_CONTENT:
        success["content"] = _content(route, components)
    if route.reply:
        success["description"] = components.schema(route.reply).get("description", success["description"])
    if is_action or is_cacheable:
        success["headers"] = _headers("ETag", "Location") if route.status == HTTPStatus.CREATED else _headers("ETag")

    answers = {str(route.status): success}
    if route.operators_status:
        answers[str(route.operators_status)] = {"description": "Done at once, for the operator."}
    if is_cacheable:
        answers["304"] = {"description": "The log has not moved on.", "headers": _headers("ETag")}
    has_body, in_session = bool(route.body or route.upload or is_action), "{session}" in route.path
    takes_code = route.path.startswith("/v1/joins")
    possible = {
        400: has_body,
        401: route.who != "anyone" or takes_code,
        403: route.who != "anyone" or is_action,
        404: "{" in route.path or is_action or takes_code,
        409: in_session or is_action or route.status == HTTPStatus.CREATED,
        412: "If-Match" in route.headers,
        413: has_body,
        422: has_body or bool(route.query),
        429: route.path.startswith("/v1"),
        503: route.path.startswith(("/v1", "/ready")),
    }
    errors = (status for status, is_possible in possible.items() if is_possible)
    return answers | {str(status): {"$ref": f"#/components/responses/Problem{status}"} for status in errors}


def problem_responses() -> Json:
    return {
        f"Problem{status}": _problem(status) for status in sorted({code.status for code in Code} - {405, 408, 431, 500})
    }


def _problem(status: int) -> Json:
    codes = [code for code in Code if code.status == status]
    example = problems.document(Refusal("What went wrong, and what to do about it.", codes[0]))
    return {
        "description": "\n".join(f"- `{code.name}`: {code.title}." for code in codes),
        "x-codes": [code.name for code in codes],
        "content": {problems.MEDIA_TYPE: {"schema": reference("Problem"), "example": example}},
    } | ({"headers": _headers("Retry-After")} if status in (429, 503) else {})


def _content(route: Route, components: Components) -> Json:
    if route.reply:
        return {JSON: {"schema": components.reference(route.reply)}}
    as_text = {media_type: {"schema": {"type": "string"}} for media_type in route.media_types}
    return as_text if route.media_types[0].startswith("text/") else as_text | ANY_FILE


def _headers(*names: str) -> Json:
    return {name: {"$ref": f"#/components/headers/{name}"} for name in names}
