"""Members, their tokens, and invitations."""

from rollbook.api import access
from rollbook.api.requests import Request, fields_in, idempotency_key
from rollbook.api.routes import Routes
from rollbook.api.service import Service
from rollbook.game.permissions import GM
from rollbook.game.views import member_view
from rollbook.sessions import opening
from rollbook.sessions.reading import ReadContext
from rollbook_schemas.invitations import InvitationList, Join, JoinPreview, PreviewJoin
from rollbook_schemas.views import MemberView, OpenedSession

routes = Routes("Members", "GMs, players and spectators. Each holds a bearer token that opens only this session.")


@routes.read("/me")
async def get_me(reader: ReadContext) -> MemberView:
    """Gives the caller's own member."""
    return member_view(reader.member)


@routes.read("/invitations", who=GM, is_cacheable=False)  # one may expire while the log stands still
async def list_invitations(reader: ReadContext) -> InvitationList:
    """Lists the invitations that people can still join with."""
    return InvitationList(reader.log.invitations())


@routes.plain("POST", "/v1/joins/preview", who="anyone")
async def preview_join(service: Service, body: PreviewJoin) -> JoinPreview:
    """Names the session and the GMs that an invitation's code is for, and says whether a member has a name already."""
    return await opening.preview_join(service.sessions, body)


@routes.plain("POST", "/v1/joins", who="anyone", status=201, headers=("Idempotency-Key",))
async def join_session(service: Service, request: Request, body: Join) -> OpenedSession:
    """Makes a new member with an invitation's code, and gives their token."""
    access.require_unguessable_key(request)
    fields = fields_in(await request.body())
    return await opening.join(service.sessions, body, fields, idempotency_key(request, fields))
