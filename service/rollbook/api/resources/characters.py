"""Characters, in any system. Each system has its own route that creates one."""

from rollbook.api.routes import Routes
from rollbook.game.previews import offers
from rollbook.sessions.reading import ReadContext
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


@routes.read("/characters/{character}/offers")
async def list_offers(reader: ReadContext, character: str) -> OfferList:
    """Lists what the caller can sensibly do with a character now, each as a command to send or to complete."""
    return OfferList(await reader.rehearse(offers, character))
