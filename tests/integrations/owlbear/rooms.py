"""The server of a stand-in for Owlbear Rodeo: what the tabs in one room share."""

import json
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Condition, Thread

CELL = 150
FILES = {"": ("stand-in.html", "text/html"), "stand-in.js": ("stand-in.js", "text/javascript")}


class Room(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.state = {"version": 0, "metadata": {}, "ready": True, "dpi": CELL, "items": [], "party": {}, "sent": []}
        self.changed, self.is_open = Condition(), True
        Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.is_open = False
        self.change()
        self.shutdown()
        self.server_close()

    def change(self, *, metadata=None, updates=(), party=None, broadcast=None, **scene):
        """`party` has players by their connection, and None for one who leaves."""
        with self.changed:
            scene["party"] = {at: player for at, player in (self.state["party"] | (party or {})).items() if player}
            scene["sent"] = self.state["sent"] + ([broadcast] if broadcast else [])
            updated = {update["id"]: update for update in updates}
            items = [item | updated.get(item["id"], {}) for item in self.state["items"]]
            metadata = self.state["metadata"] | (metadata or {})
            self.state = (
                self.state | {"version": self.state["version"] + 1, "metadata": metadata, "items": items} | scene
            )
            self.changed.notify_all()

    def place(self, name, **fields):
        """Puts a token of one cell on the map. Its id is its name."""
        row, column = divmod(len(self.state["items"]), 3)
        token = {
            "id": name,
            "name": name,
            "type": "IMAGE",
            "layer": "CHARACTER",
            "visible": True,
            "position": {"x": CELL * (1 + 1.5 * column), "y": CELL * (4 + 1.5 * row)},
            "rotation": 0,
            "scale": {"x": 1, "y": 1},
            "image": {"width": 300, "height": 300},
            "grid": {"dpi": 300, "offset": {"x": 150, "y": 150}},
            "text": {"plainText": ""},
            "metadata": {},
        }
        self.change(items=[*self.state["items"], token | fields])

    def edit(self, token, **fields):
        self.change(updates=[{"id": token} | fields])

    def remove(self, token):
        self.change(items=[item for item in self.state["items"] if item["id"] != token])


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        match self.path.partition("?")[0].rpartition("/")[2]:
            case "room":
                self._answer("application/json", json.dumps(self.server.state))
            case "changes":
                self._answer("text/event-stream", "")
                with suppress(ConnectionError):
                    self._send_changes()
            case name:
                file, media_type = FILES[name]
                self._answer(media_type, Path(__file__).with_name(file).read_text())

    def do_POST(self):
        self.server.change(**json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.do_GET()

    def _answer(self, media_type, text):
        self.send_response(200)
        self.send_header("Content-Type", media_type)
        self.end_headers()
        self.wfile.write(text.encode())

    def _send_changes(self):
        room = self.server
        while room.is_open:
            sent = room.state
            self.wfile.write(f"data: {json.dumps(sent)}\n\n".encode())
            with room.changed:
                room.changed.wait_for(lambda sent=sent: room.state is not sent or not room.is_open)

    def log_message(self, *_):
        pass
