from urllib.parse import parse_qs, urlsplit

from rollbook.cli.demo_story import play
from tests.support.seats import OPERATOR


def test_the_demo_shows_a_miss_put_right_and_leaves_a_dispute_open(server):
    links = play(server.url, OPERATOR["Authorization"].split()[1])
    seat = parse_qs(urlsplit(links["Ada, a player"]).fragment)

    def read(path):
        headers = {"Authorization": f"Bearer {seat['token'][0]}"}
        return server.http.get(f"/v1/sessions/{seat['session'][0]}{path}", headers=headers).json()["items"]

    assert [each["status"] for each in read("/disputes")] == ["rewound", "open"]
    [revised] = [each["text"] for each in read("/events") if "now reads: Ilse attacks Ogre" in each["text"]]
    assert "blessed" in revised and "Ogre loses" in revised
