"""Why did this happen? One action with all that bears on it."""

from rollbook import limits
from rollbook.game.rewinds.revisions import change_of
from rollbook.game.views import member_view
from rollbook.sessions.visible import VisibleLog, as_events
from rollbook.systems import HasModifiers
from rollbook_schemas.rewinds import ActionRevised
from rollbook_schemas.views import Consequence, Explanation, RewindView


async def explain(log: VisibleLog, seq: int) -> Explanation:
    action = await log.action(seq)
    first, row = action.entries[0], action.rows[0]
    revisions = await log.revisions(action.number)
    known = await log.rulings([revision.action for revision in revisions])
    rewinds, current = [], None
    for entry in revisions:
        if isinstance(revised := entry.data, ActionRevised):
            ruling = known.get(entry.action)
            mode, reason, dice = (
                (ruling.mode, ruling.reason, ruling.dice) if ruling else (None, None, revised.dice or None)
            )
            told = (change_of(revised), mode, reason, entry.via, dice)
            rewinds.append(RewindView(entry.action, entry.actor, entry.at, *told))
            current = revised.after if entry.action == row.rewound_by else None
    disputes, _ = await log.disputes(target=action.number, limit=limits.DISPUTES_PER_EXPLANATION)
    return Explanation(
        action=action.number,
        actor=member_view(log.members[first.actor]),
        via=member_view(log.members[first.via]) if first.via else None,
        at=first.at,
        happened_at=first.happened_at,
        sitting=first.sitting,
        status=row.status,
        rewound_by=row.rewound_by,
        text="; ".join(entry.text for entry in action.entries),
        command=first.command,
        roll=first.roll,
        chance=action.chance,
        modifiers=list(first.data.modifiers or ()) if isinstance(first.data, HasModifiers) else [],
        events=as_events(action.rows),
        current=current,
        characters=action.characters,
        caused=[Consequence(each.seq, link, log.entry(each).text, each.status) for each, link in action.following],
        disputes=disputes,
        rewinds=rewinds,
    )
