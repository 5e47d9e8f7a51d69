"""Says what the generated client makes of each event on a page. Usage: later.py PAGE_FILE"""

import json
import sys
from pathlib import Path

from rollbook_api import models

sent = json.loads(Path(sys.argv[1]).read_text())
for event, original in zip(models.EventPage.from_dict(sent).items, sent["items"], strict=True):
    parts: list[object] = []
    match event.data:
        case models.CharacterCreated(sheet=sheet):
            parts = [sheet]
        case models.ActionRevised(before=before, after=after):
            parts = [line.data for line in (*before.events, *after.events)]
        case models.UnknownEventData(type_=tag) as data:
            assert data.to_dict() == original["data"]
            print(type(data).__name__, tag)
            continue
    print(*(type(each).__name__ for each in (event.data, *parts)))
