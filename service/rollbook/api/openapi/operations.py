"""One route as an OpenAPI operation."""

import re
from inspect import cleandoc

from rollbook import limits
from rollbook.api.openapi.components import Components
from rollbook.api.openapi.examples import request_example
from rollbook.api.openapi.responses import ANY_FILE, responses
from rollbook.api.openapi.schemas import Json, without
from rollbook.api.replies import JSON
from rollbook.api.routes import Route
from rollbook.systems.registry import installed

SECURITY_SCHEMES = {
    "member": {"type": "http", "scheme": "bearer", "description": "A member's token, which opens only its session."},
    "operator": {"type": "http", "scheme": "bearer", "description": "The server's `ROLLBOOK_ADMIN_KEY`."},
    "hostKey": {"type": "http", "scheme": "bearer", "description": "From `POST /v1/host-keys`."},
    "ticket": {"type": "apiKey", "in": "query", "name": "ticket", "description": "From `POST /stream-tickets`."},
}

_SEQ = {"type": "integer", "minimum": 1, "examples": [4]}
_IN_PATH: dict[str, tuple[str, Json]] = {
    "session": ("The session's id.", {"type": "string"}),
    "member": ("A member's id.", {"type": "string"}),
    "character": ("A character's id.", {"type": "string", "examples": ["ken"]}),
    "invitation": ("An invitation's id.", {"type": "string"}),
    "webhook": ("A webhook's id.", {"type": "string"}),
    "id": ("A host key's id.", {"type": "string"}),
    "seq": ("An event's number.", _SEQ),
    "dispute": ("The dispute's `seq`.", _SEQ),
}
_IN_HEADER: dict[str, tuple[str, Json]] = {
    "Idempotency-Key": (
        "Any text of the caller's own. The same key and request give the first answer again, and never act twice.",
        {"type": "string", "minLength": 1, "maxLength": limits.IDEMPOTENCY_KEY_CHARACTERS},
    ),
    "If-Match": ("The session's `ETag`. The answer is 412 if the log has moved on.", {"type": "string"}),
    "If-None-Match": ("The session's `ETag`. The answer is 304 if the log has not moved on.", {"type": "string"}),
    "On-Behalf-Of": (
        "With a GM's token: the id of the member whose rights and view the request has.",
        {"type": "string"},
    ),
    "Last-Event-ID": ("The last `seq` that was received.", {"type": "string", "pattern": "^[0-9]+$"}),
}
_SECURITY: dict[object, list[Json]] = {
    "anyone": [],
    "operator": [{"operator": []}],
    "opener": [{"operator": []}, {"hostKey": []}, {}],
}
_WHO = {
    "anyone": "anybody",
    "operator": "the operator",
    "opener": "the operator, a host key's holder, or anybody if no operator key is set",
}


def tag_name(tag: str) -> str:
    """Generators make a module of each tag, and a module's name can't start with a digit."""
    spelled = {rulebook.name: rulebook.identifier.replace("_", " ").title() for rulebook in installed().values()}
    return spelled[tag] if tag[0].isdigit() else tag


def operation(route: Route, components: Components) -> Json:
    description = cleandoc(route.description or route.name)
    roles: list[str] = [route.who] if isinstance(route.who, str) else list(route.who)
    as_member: list[Json] = [{"member": []}, {"ticket": []}] if route.takes_ticket else [{"member": []}]
    if route.operators_status:
        roles.append("operator")
        as_member.append({"operator": []})
    who = ", ".join(_WHO.get(role, role) for role in roles)
    described = {
        "operationId": route.name,
        "tags": [tag_name(route.tag)],
        "summary": re.split(r"[.:;]\s", " ".join(description.split()) + " ")[0].replace("`", ""),
        "description": f"{description}\n\nFor: {who}.",
        "security": _SECURITY.get(route.who, as_member),
        "x-roles": roles,
        **route.extensions,
        "parameters": _parameters(route, components),
        "responses": responses(route, components),
    }
    if route.body:
        schema = components.schema(route.body)
        content = {"schema": components.reference(route.body), "example": request_example(schema, components.schemas)}
        described["requestBody"] = {"required": bool(schema["required"]), "content": {JSON: content}}
    elif route.upload:
        described["requestBody"] = {"required": True, "content": ANY_FILE}
    return described


def _parameters(route: Route, components: Components) -> list[Json]:
    def parameter(name: str, place: str, description: str, schema: Json) -> Json:
        return {"name": name, "in": place, "required": place == "path", "description": description, "schema": schema}

    parameters = [parameter(name, "path", *_IN_PATH[name]) for name in re.findall(r"\{(\w+)\}", route.path)]
    for name, field in components.query_fields(route.query).items() if route.query else ():
        # Ids are text in replies. With a format, a generated client would want them converted to pass them back.
        schema = without(field, "description", "examples", "format")
        parameters.append(parameter(name, "query", field.get("description", f"Selects by `{name}`."), schema))
    return parameters + [parameter(name, "header", *_IN_HEADER[name]) for name in route.headers]
