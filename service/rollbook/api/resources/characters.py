"""Characters, in any system. Each system has its own route that creates one."""

from litestar.response.base import ASGIResponse

from rollbook.api.replies import JSON, encode
from rollbook.api.routes import Routes
from rollbook.game.previews import offers
from rollbook.sessions.reading import ReadContext
from rollbook_schemas.character_files import CharacterFile
from rollbook_schemas.previews import OfferList
from rollbook_schemas.queries import AtQuery, CharactersQuery
from rollbook_schemas.views import CharacterList, CharacterView

routes = Routes("Characters", "Sheets and health, now or at any point in the log.")


@routes.read("/characters")
async def list_characters(reader: ReadContext, query: CharactersQuery) -> CharacterList:
    """Lists the characters, now or as they were."""
    return CharacterList(await reader.log.characters(query.at, in_play=query.in_play))


@routes.read("/characters/{character}")
async def get_character(reader: ReadContext, query: AtQuery, character: str) -> CharacterView:
    """Gives one character, now or as they were."""
    return await reader.log.character(character, query.at)


@routes.read("/characters/{character}/export", reply=CharacterFile)
async def export_character(reader: ReadContext, query: AtQuery, character: str) -> ASGIResponse:
    """Gives a character as a file, now or as they were, for another session's `/character-imports`."""
    file = await reader.log.character_file(character, query.at)
    headers = {"content-disposition": f'attachment; filename="{file.source.character}.character.json"'}
    return ASGIResponse(body=encode(file), media_type=JSON, headers=headers)


@routes.read("/characters/{character}/offers")
async def list_offers(reader: ReadContext, character: str) -> OfferList:
    """Lists what the caller can sensibly do with a character now, each as a command to send or to complete."""
    return OfferList(await reader.rehearse(offers, character))
