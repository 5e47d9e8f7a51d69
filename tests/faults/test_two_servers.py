import signal

from tests.faults.crowd import Crowd
from tests.support.servers import Server


def test_two_servers_share_sessions_while_one_is_restarted(database):
    with Server(database_url=database) as one, Server(database_url=database) as other, Crowd(one, other) as crowd:
        for how in (signal.SIGKILL, signal.SIGTERM):
            other.stop(how)
            crowd.meets("lost")
            crowd.plays_on()
            other.start()
            served = other.log.count('"status":201')
            crowd.plays_on()
            assert other.log.count('"status":201') > served
        assert not crowd.failures[503]


def test_a_rewind_gets_through_while_another_server_hammers_the_session(database):
    with Server(database_url=database) as busy, Server(database_url=database) as quiet:
        crowd = Crowd(busy, sessions=1, pause=0)
        gm = crowd.gms[0].at(quiet)
        oldest = gm.post("/rolls", notation="d20")

        def amid_play(path, **fields):
            crowd.plays_on(1)
            return gm.post(path, **fields)

        with crowd:
            crowd.plays_on(40)
            rewinds = [amid_play("/rewinds", mode="reroll", target=oldest["action"], reason="again") for _ in range(5)]
            rolls = [amid_play("/rolls", notation="d20") for _ in range(10)]
        for replies in (rewinds, rolls):
            own = sum(len(reply["events"]) for reply in replies)
            assert replies[-1]["head"]["seq"] - replies[0]["action"] >= own, "nobody else played in between"
        assert not crowd.failures
